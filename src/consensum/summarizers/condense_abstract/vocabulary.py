"""The mapping between words and ids."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from consensum.text.tokens import TITLE_TOKEN

SPECIAL_TOKENS = ("<pad>", "<unk>", "<s>", "</s>", TITLE_TOKEN)
PAD, UNKNOWN, START, END = range(4)
REVIEW_MIN_COUNT = 2


class Vocabulary:
    """A list of words. A decoder can generate the first `generated_size` of them, and must copy the others."""

    def __init__(self, words: Sequence[str], generated_size: int) -> None:
        self.words = list(words)
        self.generated_size = generated_size
        self.ids = {word: word_id for word_id, word in enumerate(words)}

    @classmethod
    def build(
        cls, reviews: Iterable[list[str]], summaries: Iterable[list[str]], size: int, summary_min_count: int
    ) -> Vocabulary:
        """Return at most `size` words: the special tokens, then summary words and review words by frequency."""
        generated_words = dict.fromkeys([*SPECIAL_TOKENS, *_rank_words(summaries, summary_min_count)])
        review_words = dict.fromkeys(_rank_words(reviews, REVIEW_MIN_COUNT))
        words = list(generated_words | review_words)[: max(size, len(SPECIAL_TOKENS))]
        return cls(words, min(len(generated_words), len(words)))

    @classmethod
    def from_stored(cls, stored_config: Mapping[str, Any]) -> Vocabulary:
        """Return the vocabulary in the `config` of a `ModelArtifact`."""
        return cls(stored_config["words"], stored_config["generated"])

    def to_stored(self) -> dict[str, Any]:
        """Return the vocabulary's entries for the `config` of a `ModelArtifact`."""
        return {"words": self.words, "generated": self.generated_size}

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, tokens: Iterable[str]) -> list[int]:
        """Return the id of each token, or `UNKNOWN`."""
        ids = self.ids
        return [ids.get(token, UNKNOWN) for token in tokens]


def _rank_words(texts: Iterable[list[str]], min_count: int) -> list[str]:
    counts = Counter(token for text in texts for token in text)
    frequent_words = [word for word, count in counts.items() if count >= min_count]
    return sorted(frequent_words, key=lambda word: (-counts[word], word))

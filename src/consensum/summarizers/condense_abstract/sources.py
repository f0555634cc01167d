"""The decoder's input for one item, its target, and padded batches of inputs.

The decoder predicts extended ids. A word's extended id is its vocabulary id if the decoder can generate it,
and otherwise `Vocabulary.generated_size` plus the word's first position in `Source.tokens`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from consensum.summarizers.condense_abstract.condense import CondensedReviews
from consensum.summarizers.condense_abstract.vocabulary import END, START, UNKNOWN, Vocabulary
from consensum.training.tensors import pad_sequences


@dataclass(frozen=True)
class Target:
    """A summary as the decoder's inputs and expected outputs."""

    input_ids: list[int]
    extended_ids: list[int]


@dataclass(frozen=True, kw_only=True)
class Source:
    """One item. `tokens` can be copied: the reviews' distinct words with CONDENSE, or else the extracts' tokens."""

    tokens: list[str]
    ids: list[int]
    extended_ids: list[int]
    review_encodings: Tensor | None  # d, [N, D]
    word_encodings: Tensor | None  # h', [V, D]
    word_frequencies: Tensor | None  # [V]
    extract_ids: list[int] | None

    @classmethod
    def build(cls, vocabulary: Vocabulary, condensed: CondensedReviews | None, extract_tokens: list[str]) -> Source:
        """Return the source for an item's condensed reviews, the tokens of its extracts, or both."""
        tokens = condensed.words if condensed else extract_tokens
        ids = vocabulary.encode(tokens)
        return cls(
            tokens=tokens,
            ids=ids,
            extended_ids=_assign_extended_ids(tokens, ids, vocabulary.generated_size),
            review_encodings=condensed.review_encodings if condensed else None,
            word_encodings=condensed.word_encodings if condensed else None,
            word_frequencies=condensed.word_frequencies if condensed else None,
            extract_ids=vocabulary.encode(extract_tokens) if extract_tokens else None,
        )

    def build_target(self, summary: list[str], vocabulary: Vocabulary, *, uses_copy: bool) -> Target:
        """Return the target for a tokenized `summary`. A word that is neither generated nor copied is `UNKNOWN`."""
        ids = vocabulary.encode(summary)
        copyable_ids = dict(zip(self.tokens, self.extended_ids, strict=True)) if uses_copy else {}
        extended_ids = [
            copyable_ids.get(token, word_id if word_id < vocabulary.generated_size else UNKNOWN)
            for token, word_id in zip(summary, ids, strict=True)
        ]
        return Target(input_ids=[START, *ids], extended_ids=[*extended_ids, END])

    def decode_ids(self, extended_ids: Sequence[int], vocabulary: Vocabulary) -> list[str]:
        """Return the token of each extended id."""
        offset = vocabulary.generated_size
        return [vocabulary.words[index] if index < offset else self.tokens[index - offset] for index in extended_ids]


class PaddedIds(NamedTuple):
    """Ids [B, T] and the length of each row [B]."""

    ids: Tensor
    lengths: Tensor


class SourceBatch:
    """The fields of several sources, padded and on one device. A field that the sources lack is None."""

    def __init__(self, sources: Sequence[Source], device: torch.device) -> None:
        self.ids, self.lengths = pad_sequences([source.ids for source in sources], device)
        self.extended_ids, _ = pad_sequences([source.extended_ids for source in sources], device)
        self.review_encodings = _pad_tensors([source.review_encodings for source in sources], device)
        self.word_encodings = _pad_tensors([source.word_encodings for source in sources], device)
        self.word_frequencies = _pad_tensors([source.word_frequencies for source in sources], device)
        review_counts = [len(source.review_encodings) for source in sources if source.review_encodings is not None]
        self.review_counts = torch.tensor(review_counts, device=device)
        extract_ids = [source.extract_ids for source in sources if source.extract_ids]
        self.extracts = PaddedIds(*pad_sequences(extract_ids, device)) if extract_ids else None


def _assign_extended_ids(tokens: list[str], ids: list[int], generated_size: int) -> list[int]:
    first_positions: dict[str, int] = {}
    extended_ids = []
    for position, (token, word_id) in enumerate(zip(tokens, ids, strict=True)):
        if UNKNOWN < word_id < generated_size:
            extended_ids.append(word_id)
        else:
            extended_ids.append(generated_size + first_positions.setdefault(token, position))
    return extended_ids


def _pad_tensors(rows: list[Tensor | None], device: torch.device) -> Tensor | None:
    tensors = [row for row in rows if row is not None]
    return pad_sequence(tensors, batch_first=True).to(device) if tensors else None

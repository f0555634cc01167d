"""An inverted index of an item's sentences, for retrieving the evidence for a claim."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from consensum.text.lexicon import FUNCTION_TAGS, get_pos_tag
from consensum.text.sentences import split_sentences
from consensum.text.stems import TOKEN_PATTERN, stem_text, stem_word

MAX_EVIDENCE_SENTENCES = 4
MIN_CONTENT_WORD_LENGTH = 3
LENGTH_SMOOTHING = 12  # added to a sentence's stem count before its score is normalized by length
COVERED_WEIGHT_DIVISOR = 5  # reduces the weight of a stem each time that a selected sentence contains it
_STOP_WORDS = frozenset("is are was were be been being has have had do does did not very so too also just".split())  # noqa: SIM905


@lru_cache(maxsize=2**18)
def is_content_word(word: str) -> bool:
    """Return True unless the lower-case `word` is very short, a stop word or a function word."""
    return len(word) >= MIN_CONTENT_WORD_LENGTH and word not in _STOP_WORDS and get_pos_tag(word) not in FUNCTION_TAGS


def list_content_stems(text: str) -> list[str]:
    """Return the stem of each content word in `text`, in order."""
    return [stem_word(word) for word in TOKEN_PATTERN.findall(text.lower()) if is_content_word(word)]


class SentenceIndex:
    """The distinct sentences of an item's reviews. They are sorted, so ids do not depend on the order of reviews.

    A sentence id indexes `sentences`, `sentence_stems` and `review_indices`. `postings` maps a stem to the ids
    of the sentences that contain it.
    """

    def __init__(self, item_name: str, reviews: Sequence[str]) -> None:
        reviews_by_sentence = defaultdict(list)
        for review_index, review in enumerate(reviews):
            for sentence in split_sentences(review):
                reviews_by_sentence[sentence].append(review_index)
        self.item_name = item_name
        self.name_stems = frozenset(stem_text(item_name))
        self.review_count = len(reviews)
        self.sentences = sorted(reviews_by_sentence)
        self.review_indices = [reviews_by_sentence[sentence] for sentence in self.sentences]
        self.sentence_stems = [frozenset(stem_text(sentence)) for sentence in self.sentences]
        self.postings: dict[str, list[int]] = {}
        for sentence_id, stems in enumerate(self.sentence_stems):
            for stem in stems:
                self.postings.setdefault(stem, []).append(sentence_id)

    def find_reviews(self, sentence_ids: Iterable[int]) -> set[int]:
        """Return the indices of the reviews that contain any of the sentences."""
        return {*self.review_indices[sentence_id] for sentence_id in sentence_ids}

    def select_covering(
        self, stem_weights: Mapping[str, float], max_count: int, allowed_ids: Iterable[int] | None = None
    ) -> list[int]:
        """Greedily select up to `max_count` short sentences that cover the stems of the highest weight."""
        weights = dict(sorted(stem_weights.items()))
        candidate_ids = {*self.postings.get(stem, ()) for stem in weights}
        if allowed_ids is not None:
            candidate_ids.intersection_update(allowed_ids)
        matched_stems = {
            sentence_id: [stem for stem in weights if stem in self.sentence_stems[sentence_id]]
            for sentence_id in sorted(candidate_ids)
        }

        def score_sentence(sentence_id: int) -> float:
            total_weight = sum(weights[stem] for stem in matched_stems[sentence_id])
            return total_weight / (LENGTH_SMOOTHING + len(self.sentence_stems[sentence_id])) ** 0.5

        selected_ids: list[int] = []
        while matched_stems and len(selected_ids) < max_count:
            best_id = max(matched_stems, key=score_sentence)
            selected_ids.append(best_id)
            for stem in matched_stems.pop(best_id):
                weights[stem] /= COVERED_WEIGHT_DIVISOR
        return selected_ids

    def retrieve_evidence(self, claim: str) -> list[int]:
        """Return the ids of the sentences that best cover the content stems of `claim`, weighted by IDF."""
        idf_weights = {
            stem: math.log(1 + len(self.sentences) / len(self.postings[stem]))
            for stem in list_content_stems(claim)
            if stem in self.postings and stem not in self.name_stems
        }
        return self.select_covering(idf_weights, MAX_EVIDENCE_SENTENCES)

    def format_premise(self, sentence_ids: Iterable[int]) -> str:
        """Return the sentences as the premise for an entailment model."""
        sentences = [" ".join(self.sentences[sentence_id].split()) for sentence_id in sentence_ids]
        return " ".join([f"Reviews of {self.item_name}:", *sentences])

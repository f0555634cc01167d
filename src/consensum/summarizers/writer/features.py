"""The input of the salience model: features of each stem, from one item's reviews and from the training corpus."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from consensum.text.lexicon import get_pos_tag, load_vader
from consensum.text.sentence_index import SentenceIndex
from consensum.text.stems import TOKEN_PATTERN, stem_word

FEATURE_COUNT = 18
# The columns whose values grow with the size of the item.
LOG_SENTENCE_COUNT_COLUMN = 0
LOG_REVIEW_COUNT_COLUMN = 2
POS_TAG_PREFIXES = ("JJ", "NN", "RB", "VB", "UNK")


class StemCounts(NamedTuple):
    """The occurrences of a stem, summed over training examples. An example is an item and one of its summaries."""

    in_reviews: int = 0  # examples whose reviews contain the stem
    frequency_sum: float = 0.0  # of the number of sentences with the stem per review
    in_summary: int = 0  # examples whose summary contains the stem
    in_both: int = 0


ZERO_COUNTS = StemCounts()


class StemFeatures(NamedTuple):
    """A row of `matrix` for each stem of an item's reviews, except the stems of its name."""

    stems: list[str]
    matrix: NDArray[np.float32]
    surface_forms: dict[str, str]  # the most frequent spelling of each stem


def count_stem(index: SentenceIndex, stem: str, in_summary: bool) -> StemCounts:
    """Return the counts that one example contributes for `stem`."""
    sentence_count = len(index.postings.get(stem, ()))
    in_reviews = sentence_count > 0
    return StemCounts(in_reviews, sentence_count / max(index.review_count, 1), in_summary, in_summary and in_reviews)


def extract_features(
    index: SentenceIndex, corpus_counts: Mapping[str, StemCounts], summary_stems: set[str] | None
) -> StemFeatures:
    """Return the features of an item's stems.

    For a training example, pass `summary_stems`; its counts are then subtracted from `corpus_counts` (leave-one-out).
    """
    surface_forms = _find_surface_forms(index)
    stems = sorted(surface_forms.keys() & (index.postings.keys() - index.name_stems))
    lexicon = load_vader().lexicon
    valences = {stem: lexicon.get(surface_forms[stem].lower(), 0.0) for stem in stems}
    total_valence = sum(valences[stem] * len(index.postings[stem]) for stem in stems)
    mean_valence = total_valence / max(len(index.sentences), 1)
    rows = []
    for stem in stems:
        counts = corpus_counts.get(stem, ZERO_COUNTS)
        if summary_stems is not None:
            counts = _subtract_counts(counts, count_stem(index, stem, stem in summary_stems))
        rows.append(_compute_feature_row(index, stem, surface_forms[stem], counts, valences[stem], mean_valence))
    return StemFeatures(stems, np.array(rows, np.float32).reshape(len(stems), FEATURE_COUNT), surface_forms)


def _find_surface_forms(index: SentenceIndex) -> dict[str, str]:
    word_counts = Counter(re.findall(r"[^\W_]+", " ".join(index.sentences)))
    surface_forms: dict[str, str] = {}
    for word, _ in word_counts.most_common():
        if TOKEN_PATTERN.fullmatch(word.lower()):
            surface_forms.setdefault(stem_word(word.lower()), word)
    return surface_forms


def _subtract_counts(total: StemCounts, example: StemCounts) -> StemCounts:
    return StemCounts(
        max(total.in_reviews - example.in_reviews, 0),
        max(total.frequency_sum - example.frequency_sum, 0),
        max(total.in_summary - example.in_summary, 0),
        max(total.in_both - example.in_both, 0),
    )


def _compute_feature_row(
    index: SentenceIndex, stem: str, word: str, counts: StemCounts, valence: float, mean_valence: float
) -> tuple[float, ...]:
    """Return `FEATURE_COUNT` values. Stored weights depend on their order and on the smoothing constants."""
    sentence_ids = index.postings[stem]
    total_sentence_length = sum(len(index.sentence_stems[sentence_id]) for sentence_id in sentence_ids)
    pos_tag = get_pos_tag(word.lower())
    return (
        math.log(len(sentence_ids)),
        math.log(len(sentence_ids) / index.review_count),
        math.log(index.review_count),
        math.log(counts.in_reviews + 1),
        math.log(counts.frequency_sum + 0.01),
        math.log(counts.in_summary + 0.5),
        math.log((counts.in_both + 0.05) / (counts.in_reviews + 3)),
        math.log((counts.in_summary + 0.3) / (counts.frequency_sum + 1)),
        math.log(len(word)),
        math.log(total_sentence_length / len(sentence_ids)),
        valence * mean_valence,
        abs(valence),
        word[0].isupper(),
        *[pos_tag.startswith(prefix) for prefix in POS_TAG_PREFIXES],
    )

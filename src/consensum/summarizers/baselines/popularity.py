"""The two opinion-based baselines of Le, Young and Hristidis."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

type Pair = tuple[int, float]  # a concept and a non-neutral sentiment
type Point = tuple[int, bool]  # a concept, and whether the sentiment is positive


class _Posting(NamedTuple):
    """An occurrence of a point in a sentence."""

    sentence_index: int
    strength: float  # the magnitude of the sentiment


def rank_by_popularity(sentences: Sequence[Sequence[Pair]], mentions: Sequence[Pair]) -> Iterator[int]:
    """Yield one index into `sentences` for each point, by descending frequency in `mentions` (Hu and Liu)."""
    postings = _build_postings(sentences)
    counts = _count_points(mentions)
    points = sorted(counts, key=lambda point: (-counts[point], point))
    return _fill_slots(postings[point] for point in points)


def rank_proportionally(sentences: Sequence[Sequence[Pair]], mentions: Sequence[Pair], k: int) -> Iterator[int]:
    """Yield indices into `sentences` for a summary of about `k` slots (Blair-Goldensohn et al.).

    Slots are apportioned to points by their frequency in `mentions`, and each takes the most polarized sentence.
    """
    postings = _build_postings(sentences)
    counts = _count_points(mentions)
    slots = []
    for point, point_postings in postings.items():
        point_postings.sort(key=lambda posting: (-posting.strength, posting.sentence_index))
        for slot_index in range(min(2 * k, len(point_postings))):
            sainte_lague_quotient = counts[point] / (2 * slot_index + 1)
            slots.append((-sainte_lague_quotient, point))
    return _fill_slots(postings[point] for _, point in sorted(slots))


def _count_points(mentions: Sequence[Pair]) -> Counter[Point]:
    return Counter((concept, sentiment > 0) for concept, sentiment in mentions)


def _build_postings(sentences: Sequence[Sequence[Pair]]) -> defaultdict[Point, list[_Posting]]:
    postings = defaultdict(list)
    for index, pairs in enumerate(sentences):
        for concept, sentiment in pairs:
            postings[concept, sentiment > 0].append(_Posting(index, abs(sentiment)))
    return postings


def _fill_slots(slots: Iterable[list[_Posting]]) -> Iterator[int]:
    """Yield, for each slot, the first sentence in its postings that no earlier slot has used."""
    used_indices = set()
    for postings in slots:
        for posting in postings:
            if posting.sentence_index not in used_indices:
                used_indices.add(posting.sentence_index)
                yield posting.sentence_index
                break

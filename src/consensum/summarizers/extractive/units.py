"""The units that a summary is made of: an item's sentences, reviews or (concept, sentiment) pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from consensum.opinions.analysis import Analysis, Opinion, Sentence
from consensum.text.budget import count_words
from consensum.text.polarity import classify_polarity
from consensum.text.readability import TermFrequencyProfile, collect_content_words, score_readability

POLARITY_NAMES = {1: "positive", 0: "neutral", -1: "negative"}
MAX_READABLE_REVIEW_WORDS = 120  # above this length, a review's readability falls in inverse proportion
READABILITY_EXPONENT = 1.5
TYPICALITY_OFFSET = 0.1
CLEAR_SENTIMENT = 0.45  # the magnitude from which a sentiment counts as unambiguous
MAX_UNPENALIZED_ASPECTS = 2
EXTRA_ASPECT_FACTOR = 0.8


class Point(NamedTuple):
    """A polarity on a concept. It equals the corresponding key of `Analysis.support`."""

    concept: int
    polarity: int


@dataclass(frozen=True, slots=True)
class Unit:
    """A candidate for the summary."""

    review_index: int
    quote: str
    display_text: str  # what the summary prints: the quote, or for a pair its concept and sentiment
    opinions: tuple[Opinion, ...]
    points: frozenset[Point]  # excludes neutral points and points on the root
    readability: float
    quality_score: float

    @property
    def word_count(self) -> int:
        """The number of words that the unit adds to the summary."""
        return count_words(self.display_text)


def classify_opinion(opinion: Opinion) -> Point:
    """Return the point that `opinion` makes."""
    return Point(opinion.concept, classify_polarity(opinion.sentiment))


def collect_points(units: Iterable[Unit]) -> set[Point]:
    """Return the union of the points of `units`."""
    return {point for unit in units for point in unit.points}


def build_units(analysis: Analysis, unit_kind: str) -> list[Unit]:
    """Return the distinct units of `unit_kind` ("sentences", "reviews" or "pairs") by descending quality.

    Neither duplicate reviews nor the order of the reviews changes the result.
    """
    passages = _merge_sentences_by_review(analysis) if unit_kind == "reviews" else analysis.sentences
    units = _score_passages(_deduplicate_passages(passages, analysis), analysis.root, unit_kind)
    units.sort(key=lambda unit: (-unit.quality_score, unit.word_count, unit.quote))
    if unit_kind == "pairs":
        concept_names = analysis.ontology.hierarchy.names
        units = [_build_pair_unit(unit, opinion, concept_names) for unit in units for opinion in unit.opinions]
    unit_by_key: dict[str, Unit] = {}
    for unit in units:
        key = unit.display_text if unit_kind == "pairs" else unit.quote.casefold().strip(" .!")
        unit_by_key.setdefault(key, unit)
    return list(unit_by_key.values())


def _merge_sentences_by_review(analysis: Analysis) -> list[Sentence]:
    """Return one passage for each analyzed review, with the opinions of all its sentences."""
    opinions_by_review: dict[int, list[Opinion]] = defaultdict(list)
    for sentence in analysis.sentences:
        opinions_by_review[sentence.review] += sentence.opinions
    reviews = analysis.item.reviews
    return [Sentence(index, reviews[index].text, tuple(opinions)) for index, opinions in opinions_by_review.items()]


def _deduplicate_passages(passages: Sequence[Sentence], analysis: Analysis) -> dict[str, Sentence]:
    """Return the first passage in canonical order for each whitespace-normalized text."""

    def get_sort_key(passage: Sentence) -> tuple[str, str, str]:
        review = analysis.item.reviews[passage.review]
        return passage.text, review.text, review.id

    passage_by_quote: dict[str, Sentence] = {}
    for passage in sorted(passages, key=get_sort_key):
        passage_by_quote.setdefault(" ".join(passage.text.split()), passage)
    return passage_by_quote


def _score_passages(passage_by_quote: dict[str, Sentence], root: int, unit_kind: str) -> list[Unit]:
    """Return a unit for each passage, scored by its readability, clarity and typicality."""
    words_by_quote = {quote: collect_content_words(quote) for quote in passage_by_quote}
    points_by_quote = {
        quote: set(map(classify_opinion, passage.opinions)) for quote, passage in passage_by_quote.items()
    }
    profiles = _build_profiles(points_by_quote, words_by_quote)
    units = []
    for quote, passage in passage_by_quote.items():
        all_points = points_by_quote[quote]
        aspect_points = frozenset(point for point in all_points if point.concept != root and point.polarity != 0)
        content_words = words_by_quote[quote]
        typicality = fmean([profiles[point].score_typicality(content_words) for point in aspect_points or all_points])
        if unit_kind == "reviews":
            readability = min(1.0, MAX_READABLE_REVIEW_WORDS / count_words(quote))
        else:
            readability = score_readability(passage.text)
        clarity = _score_clarity(passage.opinions, root)
        quality_score = readability**READABILITY_EXPONENT * clarity * (TYPICALITY_OFFSET + typicality)
        units.append(Unit(passage.review, quote, quote, passage.opinions, aspect_points, readability, quality_score))
    return units


def _build_profiles(
    points_by_quote: dict[str, set[Point]], words_by_quote: dict[str, frozenset[str]]
) -> dict[Point, TermFrequencyProfile]:
    """Return, for each point, the term frequencies of the quotes that make it."""
    word_sets_by_point = defaultdict(list)
    for quote, points in points_by_quote.items():
        for point in points:
            word_sets_by_point[point].append(words_by_quote[quote])
    return {point: TermFrequencyProfile(word_sets) for point, word_sets in word_sets_by_point.items()}


def _score_clarity(opinions: Sequence[Opinion], root: int) -> float:
    """Return a score from 0 to 1 that penalizes weak sentiments and many aspects.

    The estimator is least accurate near 0, and a passage on many aspects says little about each.
    """
    scored_opinions = [opinion for opinion in opinions if opinion.concept != root] or opinions
    strength = fmean([min(abs(opinion.sentiment) / CLEAR_SENTIMENT, 1.0) ** 2 for opinion in scored_opinions])
    extra_aspect_count = max(len(scored_opinions) - MAX_UNPENALIZED_ASPECTS, 0)
    return strength * EXTRA_ASPECT_FACTOR**extra_aspect_count


def _build_pair_unit(source: Unit, opinion: Opinion, concept_names: Sequence[str]) -> Unit:
    """Return the unit that states only `opinion`, with the sentence `source` as its evidence."""
    point = classify_opinion(opinion)
    return Unit(
        review_index=source.review_index,
        quote=source.quote,
        display_text=f"{concept_names[point.concept]}: {POLARITY_NAMES[point.polarity]} ({opinion.sentiment:+.2f}).",
        opinions=(opinion,),
        points=source.points & {point},
        readability=1.0,
        quality_score=source.quality_score,
    )

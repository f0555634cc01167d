"""The units that may be quoted: readable, typical, and in proportion to the reviews' polarities."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from consensum.analytics.aspects import count_supporters
from consensum.analytics.verdict import count_review_polarities
from consensum.opinions.analysis import Analysis
from consensum.summarizers.extractive.units import Point, Unit, collect_points
from consensum.text.readability import MIN_READABILITY

MIN_COMPLAINT_SHARE = 0.1  # a negative point that this share of the reviews makes is always quoted
MIN_COMPLAINT_REVIEWS = 2
MIN_RELATIVE_QUALITY = 0.65  # relative to the best units on the same points
RARE_POINT_SHARE = 0.03
MINORITY_SHARE_THRESHOLD = 0.25  # a smaller minority has its number of points limited
MIN_SLOTS_FOR_MINORITY = 3  # a summary of this size may always quote one minority point
MIN_SHORTLIST_SIZE = 3
PADDED_SHORTLIST_SIZE = 10


def find_common_complaints(analysis: Analysis) -> list[Point]:
    """Return the frequent negative points by descending support, except ancestors of other such points."""
    min_support = max(MIN_COMPLAINT_REVIEWS, MIN_COMPLAINT_SHARE * len(analysis.item.reviews))
    concepts = [
        concept
        for (concept, polarity), reviews in analysis.support.items()
        if polarity < 0 and concept != analysis.root and len(reviews) >= min_support
    ]
    get_ancestors = analysis.ontology.hierarchy.get_ancestors
    ancestors = {ancestor for concept in concepts for ancestor in get_ancestors(concept) if ancestor != concept}
    return _sort_by_support((Point(concept, -1) for concept in concepts if concept not in ancestors), analysis)


def expresses_point(unit: Unit, point: Point, analysis: Analysis) -> bool:
    """Return True if `unit` has the polarity of `point` on its concept or on a descendant."""
    get_ancestors = analysis.ontology.hierarchy.get_ancestors
    return any(
        polarity == point.polarity and point.concept in get_ancestors(concept) for concept, polarity in unit.points
    )


def is_point_expressed(point: Point, units: Iterable[Unit], analysis: Analysis) -> bool:
    """Return True if any of `units` expresses `point`."""
    return any(expresses_point(unit, point, analysis) for unit in units)


def shortlist_units(units: list[Unit], analysis: Analysis, summary_size: int | None) -> list[Unit]:
    """Return the candidates for selection among `units`, which are sorted by descending quality.

    With `summary_size`, the expected number of quotes, rare points and excess minority points are excluded.
    """
    opinionated_units = [unit for unit in units if unit.points]
    if summary_size is not None:
        excluded_points = _find_excess_minority_points(opinionated_units, analysis, summary_size)
        opinionated_units = [unit for unit in opinionated_units if not unit.points & excluded_points]
    readable_units = [unit for unit in opinionated_units if unit.readability >= MIN_READABILITY]
    shortlist = _filter_typical_units(readable_units, analysis, summary_size)
    if len(shortlist) < MIN_SHORTLIST_SIZE:  # a quote with low readability is better than no quote
        unreadable_units = [unit for unit in opinionated_units if unit.readability < MIN_READABILITY]
        shortlist += unreadable_units[: PADDED_SHORTLIST_SIZE - len(shortlist)]
    for complaint in find_common_complaints(analysis):
        if not is_point_expressed(complaint, shortlist, analysis):
            shortlist += [unit for unit in units if expresses_point(unit, complaint, analysis)][:1]
    return shortlist


def _filter_typical_units(units: list[Unit], analysis: Analysis, summary_size: int | None) -> list[Unit]:
    """Return the units that make a frequent point nearly as well as the best unit on that point."""
    best_quality: dict[Point, float] = defaultdict(float)
    for unit in units:
        for point in unit.points:
            best_quality[point] = max(best_quality[point], unit.quality_score)
    support_counts = {point: count_supporters(analysis, point) for point in best_quality}
    min_support = 0.0
    if support_counts and summary_size:
        # Rare points are admitted only if there are few others.
        largest_counts = sorted(support_counts.values(), reverse=True)[: 2 * summary_size]
        min_support = min(RARE_POINT_SHARE * len(analysis.item.reviews), largest_counts[-1])

    def is_typical(unit: Unit) -> bool:
        best_scores = [best_quality[point] for point in unit.points if support_counts[point] >= min_support]
        return bool(best_scores) and unit.quality_score >= MIN_RELATIVE_QUALITY * fmean(best_scores)

    return list(filter(is_typical, units))


def _find_excess_minority_points(units: list[Unit], analysis: Analysis, summary_size: int) -> set[Point]:
    """Return the minority's points that would make a one-sided item appear evenly divided."""
    review_counts = count_review_polarities(analysis)
    minority_polarity = -1 if review_counts[-1] <= review_counts[1] else 1
    minority_share = review_counts[minority_polarity] / max(review_counts[1] + review_counts[-1], 1)
    if minority_share >= MINORITY_SHARE_THRESHOLD:
        return set()
    points = collect_points(units)
    minority_points = _sort_by_support((point for point in points if point.polarity == minority_polarity), analysis)
    slot_count = min(summary_size, len(points) - len(minority_points))
    allowed_count = round(2 * minority_share * slot_count)
    if slot_count >= MIN_SLOTS_FOR_MINORITY:
        allowed_count = max(allowed_count, 1)
    return set(minority_points[allowed_count:]) - set(find_common_complaints(analysis))


def _sort_by_support(points: Iterable[Point], analysis: Analysis) -> list[Point]:
    return sorted(points, key=lambda point: (-count_supporters(analysis, point), point))

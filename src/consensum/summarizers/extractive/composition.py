"""Assembly of a `Summary` from selected units: their order, their evidence and the item's counts."""

from collections import Counter
from statistics import fmean
from typing import NamedTuple

from consensum.analytics.aspects import compute_aspects, count_supporters
from consensum.analytics.verdict import compute_verdict
from consensum.opinions.analysis import Analysis
from consensum.results import Evidence, Summary
from consensum.summarizers.extractive.focus import Focus
from consensum.summarizers.extractive.selection import Selection
from consensum.summarizers.extractive.units import Point, Unit, classify_opinion

MINORITY_WEIGHT = 2  # the verdict already reports the majority's polarity
MIN_REASSIGNMENT_RATIO = 2  # of a point's weight to that of the main point that it replaces
CLOSING_MARKS = "\"'”)"
TERMINAL_PUNCTUATION = ".!?…。"


class _Statement(NamedTuple):
    """A selected unit, the point under which it is counted, and the reviews that support it."""

    unit: Unit
    point: Point
    supporter_indices: list[int]


def compose_summary(analysis: Analysis, selection: Selection, focus: Focus) -> Summary:
    """Return the summary that quotes `selection`.

    The quote on the whole item is first, then the majority's polarity, then the minority's, each by support.
    """
    verdict = compute_verdict(analysis)
    majority_polarity = 1 if verdict.positive >= verdict.negative else -1
    statements = [
        _Statement(unit, point, sorted({unit.review_index, *analysis.support.get(point, ())}))
        for unit, point in _assign_main_points(analysis, selection.units, focus, majority_polarity).items()
    ]
    statements.sort(
        key=lambda statement: (
            statement.point.concept != analysis.root,
            -majority_polarity * statement.point.polarity,
            -len(statement.supporter_indices),
        )
    )
    return Summary(
        item=analysis.item.id,
        reviews=len(analysis.item.reviews),
        summary=" ".join(_terminate_sentence(statement.unit.display_text) for statement in statements),
        evidence=tuple(_build_evidence(analysis, statement) for statement in statements),
        aspects=compute_aspects(analysis),
        cost=selection.cost,
        lower_bound=selection.lower_bound,
        name=analysis.item.name,
        verdict=verdict,
        unread=analysis.unread,
        epsilon=selection.epsilon,
        backend=selection.backend,
        notes=selection.notes,
    )


def _assign_main_points(
    analysis: Analysis, units: list[Unit], focus: Focus, majority_polarity: int
) -> dict[Unit, Point]:
    """Return each unit's best-supported point among those that the fewest other units make."""

    def compute_weight(point: Point) -> int:
        support = count_supporters(analysis, point)
        return MINORITY_WEIGHT * support if point.polarity == -majority_polarity else support

    unit_counts = Counter(point for unit in units for point in unit.points)
    main_points = {}
    for unit in sorted(units, key=lambda unit: unit.display_text):
        focused_points = {classify_opinion(opinion) for opinion in unit.opinions if focus.matches_opinion(opinion)}
        candidates = (focused_points & unit.points) or focused_points
        main_points[unit] = min(candidates, key=lambda point: (unit_counts[point], -compute_weight(point), point))
    if not focus.is_unrestricted:
        return main_points
    # A point that several units make would otherwise be counted under none, however large its support.
    unassigned_points = unit_counts.keys() - main_points.values()
    for point in sorted(unassigned_points, key=lambda point: (-compute_weight(point), point)):
        units_with_point = (unit for unit in main_points if point in unit.points)
        weakest_unit = min(units_with_point, key=lambda unit: compute_weight(main_points[unit]))
        current_point = main_points[weakest_unit]
        is_much_stronger = compute_weight(point) > MIN_REASSIGNMENT_RATIO * compute_weight(current_point)
        if point.polarity == current_point.polarity and is_much_stronger:
            main_points[weakest_unit] = point
    return main_points


def _build_evidence(analysis: Analysis, statement: _Statement) -> Evidence:
    unit, point, supporter_indices = statement
    reviews = analysis.item.reviews
    sentiment = fmean(opinion.sentiment for opinion in unit.opinions if classify_opinion(opinion) == point)
    return Evidence(
        review=reviews[unit.review_index].id,
        text=unit.quote,
        supporters=len(supporter_indices),
        concept=analysis.ontology.hierarchy.names[point.concept],
        sentiment=round(sentiment, 2),
        supporting_reviews=tuple(reviews[index].id for index in supporter_indices),
    )


def _terminate_sentence(sentence: str) -> str:
    """Append a period unless `sentence` ends with terminal punctuation, to separate it from the next."""
    last_character = sentence.rstrip(CLOSING_MARKS)[-1:]
    return sentence if last_character in TERMINAL_PUNCTUATION else f"{sentence}."

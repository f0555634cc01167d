"""Counts of reviews by aspect and polarity."""

from statistics import fmean

from consensum.opinions.analysis import Analysis
from consensum.results import Aspect


def compute_aspects(analysis: Analysis) -> tuple[Aspect, ...]:
    """Return the counts for each mentioned concept except the root, by descending number of reviews."""
    aspects = [_compute_aspect(analysis, concept) for concept in analysis.stances if concept != analysis.root]
    return tuple(sorted(aspects, key=lambda aspect: (-aspect.reviews, aspect.concept)))


def count_supporters(analysis: Analysis, point: tuple[int, int]) -> int:
    """Return the number of reviews that make `point`, a (concept, polarity) pair."""
    return len(analysis.support.get(point, ()))


def _compute_aspect(analysis: Analysis, concept: int) -> Aspect:
    hierarchy = analysis.ontology.hierarchy
    sentiment_by_review = analysis.stances[concept]
    shallowest_parent = min(hierarchy.parents[concept], key=lambda parent: hierarchy.depths[parent])
    return Aspect(
        concept=hierarchy.names[concept],
        parent=hierarchy.names[shallowest_parent],
        reviews=len(sentiment_by_review),
        positive=count_supporters(analysis, (concept, 1)),
        negative=count_supporters(analysis, (concept, -1)),
        sentiment=round(fmean(sentiment_by_review.values()), 2) + 0.0,  # the addition turns -0.0 into 0.0
    )

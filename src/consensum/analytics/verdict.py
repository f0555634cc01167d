"""Counts of reviews by their overall polarity."""

from collections import Counter

from consensum.opinions.analysis import Analysis
from consensum.results import Verdict
from consensum.reviews.ratings import classify_rating
from consensum.text.polarity import classify_polarity


def count_review_polarities(analysis: Analysis) -> Counter[int]:
    """Return the number of reviews with each overall polarity: 1, 0 or -1."""
    sentiment_by_review = analysis.stances.get(analysis.root, {})
    return Counter(map(classify_polarity, sentiment_by_review.values()))


def compute_verdict(analysis: Analysis) -> Verdict:
    """Return the numbers of positive, mixed and negative reviews: by its rating where a review has one."""
    item = analysis.item
    counts = count_review_polarities(analysis)
    counts.update(classify_rating(review.scaled_rating or 0) for review in item.rating_only_reviews)
    rated_count = len(item.rating_only_reviews) + sum(review.scaled_rating is not None for review in item.reviews)
    return Verdict(
        positive=counts[1],
        mixed=counts[0],
        negative=counts[-1],
        basis="ratings" if rated_count and 2 * rated_count >= counts.total() else "text",
        rated=rated_count,
        rating_only=len(item.rating_only_reviews),
    )

import math

import pytest

from consensum.evaluation.metrics.sentiment_error import compute_sentiment_errors
from consensum.ontology.hierarchy import Hierarchy

HIERARCHY = Hierarchy({"sound": ["all"], "bass": ["sound"], "price": ["all"]})
ROOT, SOUND, BASS, PRICE = (HIERARCHY.index[name] for name in ("all", "sound", "bass", "price"))


def test_errors_use_lowest_ancestor_and_ignore_root():
    errors = compute_sentiment_errors(
        review_pairs=[(BASS, 0.8), (PRICE, -0.4), (ROOT, 1)],
        summary_pairs=[(SOUND, 0.5), (ROOT, -0.4)],
        hierarchy=HIERARCHY,
    )
    assert errors.plain == pytest.approx(math.sqrt((0.3**2 + 0.4**2) / 2))
    assert errors.penalized == pytest.approx(math.sqrt((0.3**2 + 1.4**2) / 2))


def test_errors_are_undefined_without_pairs_below_root():
    assert compute_sentiment_errors(review_pairs=[(ROOT, 1)], summary_pairs=[], hierarchy=HIERARCHY) is None

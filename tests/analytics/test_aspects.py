from consensum.analytics.aspects import compute_aspects
from consensum.results import Aspect
from tests.analytics.helpers import make_analysis


def test_compute_aspects_counts_each_review_once_for_each_ancestor():
    analysis = make_analysis([{"bass": 0.8, "sound": 0.4}, {"sound": -0.4}, {"sound": 0.1}])
    assert compute_aspects(analysis) == (
        Aspect(concept="sound", parent="gadget", reviews=3, positive=1, negative=1, sentiment=0.1),
        Aspect(concept="bass", parent="sound", reviews=1, positive=1, negative=0, sentiment=0.8),
    )


def test_compute_aspects_has_no_negative_zero():
    (aspect,) = compute_aspects(make_analysis([{"sound": -0.001}]))
    assert str(aspect.sentiment) == "0.0"

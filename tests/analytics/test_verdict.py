from consensum.analytics.verdict import compute_verdict
from consensum.results import Verdict
from tests.analytics.helpers import make_analysis

SENTIMENTS = [{"sound": 0.8}, {"price": 0.5}, {"sound": 0.6, "price": -0.6}, {"battery": -0.7}]


def test_compute_verdict_uses_text_without_ratings():
    assert compute_verdict(make_analysis(SENTIMENTS)) == Verdict(positive=2, mixed=1, negative=1, basis="text")


def test_compute_verdict_prefers_ratings():
    analysis = make_analysis(SENTIMENTS, ratings=[-1.0, -0.5, -1.0, 0.0])
    assert compute_verdict(analysis) == Verdict(positive=0, mixed=1, negative=3, basis="ratings", rated=4)


def test_compute_verdict_uses_text_for_unrated_reviews():
    analysis = make_analysis(SENTIMENTS, ratings=[None, -1.0, None, None])
    assert compute_verdict(analysis) == Verdict(positive=1, mixed=1, negative=2, basis="text", rated=1)

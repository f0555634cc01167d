import numpy as np

from consensum.opinions.cache import CachedEstimator


class LengthEstimator:
    """Scores a text by its length, and records the short texts, which excludes the cache's fingerprint texts."""

    def __init__(self, factor):
        self.factor = factor
        self.scored_texts = []

    def score(self, texts):
        self.scored_texts += [text for text in texts if len(text) < 4]
        return np.array([len(text) * self.factor for text in texts], np.float32)


def test_cached_estimator_scores_only_new_texts(tmp_path):
    estimator = LengthEstimator(factor=1)
    assert CachedEstimator(estimator, path=tmp_path / "scores.db").score(["a", "bb"]).tolist() == [1, 2]
    assert CachedEstimator(estimator, path=tmp_path / "scores.db").score(["bb", "ccc"]).tolist() == [2, 3]
    assert estimator.scored_texts == ["a", "bb", "ccc"]


def test_cached_estimator_ignores_the_scores_of_another_estimator(tmp_path):
    CachedEstimator(LengthEstimator(factor=1), path=tmp_path / "scores.db").score(["a"])
    estimator = LengthEstimator(factor=2)
    assert CachedEstimator(estimator, path=tmp_path / "scores.db").score(["a"]).tolist() == [2]
    assert estimator.scored_texts == ["a"]

from dataclasses import replace

import numpy as np
import pytest

from consensum.errors import InsufficientDataError
from consensum.opinions.config import Doc2VecConfig, Doc2VecParameters
from consensum.opinions.doc2vec import Doc2Vec
from consensum.opinions.estimators import load_estimator
from consensum.reviews.item import list_rated_reviews
from consensum.training.protocol import Splits
from tests.helpers import REVIEWS, load_sample, make_training_context


def test_fit_learns_ratings():
    train_texts, train_ratings = zip(*list_rated_reviews(load_sample("train")), strict=True)
    dev_texts, dev_ratings = zip(*list_rated_reviews(load_sample("dev")), strict=True)
    model = Doc2Vec.fit(train_texts, ratings=np.array(train_ratings), dimensions=32, seed=0)
    assert np.corrcoef(model.score(dev_texts), dev_ratings)[0, 1] > 0.6


def test_validate_splits_requires_rated_reviews():
    with pytest.raises(InsufficientDataError, match="50 rated reviews in train, and there are 0"):
        Doc2Vec.validate_splits(Splits(train=[], dev=[]), Doc2VecConfig())


def test_trained_model_loads_by_name_in_a_project(tmp_path, monkeypatch):
    splits = Splits(train=load_sample("dev"), dev=load_sample("test"))
    config = Doc2VecConfig(doc2vec=Doc2VecParameters(dimensions=8))
    metrics = {}
    Doc2Vec.validate_splits(splits, config)
    model = Doc2Vec.train(splits, config, replace(make_training_context(tmp_path), log_metrics=metrics.update))
    model.save(tmp_path / "models/doc2vec")
    monkeypatch.chdir(tmp_path)
    assert 0 < metrics["dev_mean_absolute_error"] < 1
    assert load_estimator("doc2vec").score(REVIEWS).tolist() == model.score(REVIEWS).tolist()

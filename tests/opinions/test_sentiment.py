from dataclasses import replace

import numpy as np
import pytest

from consensum.errors import InsufficientDataError
from consensum.opinions.config import OpinionsParameters, TunedProbeConfig
from consensum.opinions.estimators import load_estimator
from consensum.opinions.sentiment import LinearProbe
from consensum.opinions.tuning import TunedProbe
from consensum.training.protocol import Splits
from tests.helpers import load_sample, make_training_context


def test_default_probe_is_graded_and_handles_negation():
    texts = ["no complaints about the fit", "the fit is not good", "i bought it on tuesday", "decent", "simply superb"]
    negated_complaint, negated_praise, neutral, decent, superb = LinearProbe.load_default().score(texts)
    assert negated_praise < -0.2
    assert abs(neutral) < 0.2 < negated_complaint
    assert 0 < decent < superb <= 1


def test_fit_adapts_to_user_labels():
    texts = [f"the {noun} is sick" for noun in ("bass", "beat", "design", "sound", "case")] * 20
    tuned_probe = LinearProbe.fit(texts, labels=np.ones(len(texts)))
    assert LinearProbe.load_default().score(["the screen is sick"])[0] < 0
    assert tuned_probe.score(["the screen is sick"])[0] > 0


def test_validate_splits_requires_labels_or_tune_on_ratings():
    splits = Splits(train=load_sample("dev"), dev=[])
    with pytest.raises(InsufficientDataError, match="labels file"):
        TunedProbe.validate_splits(splits, TunedProbeConfig())
    TunedProbe.validate_splits(splits, TunedProbeConfig(opinions=OpinionsParameters(tune_on_ratings=True)))


def test_trained_probe_survives_save_and_load(tmp_path):
    labels_path = tmp_path / "labels.csv"
    labels_path.write_text("text,sentiment\nthe bass is sick,1\nthe case is mid,-0.5\n")
    metrics = {}
    context = replace(make_training_context(tmp_path), log_metrics=metrics.update)
    probe = TunedProbe.train(Splits(train=[], dev=[], labels_path=labels_path), TunedProbeConfig(), context)
    probe.save(tmp_path / "model")
    assert metrics == {"examples": 2}
    assert load_estimator(str(tmp_path / "model")).score(["so sick"]) == probe.score(["so sick"])

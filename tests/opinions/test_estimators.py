import pytest

from consensum.errors import ConsensumError
from consensum.opinions.estimators import load_estimator
from consensum.training.artifact import ModelArtifact


def test_load_estimator_rejects_a_directory_without_a_model(tmp_path):
    with pytest.raises(ConsensumError, match="no sentiment estimator at"):
        load_estimator(str(tmp_path))


def test_load_estimator_rejects_another_kind_of_model(tmp_path):
    ModelArtifact(kind="submodular", config={}).save(tmp_path)
    with pytest.raises(ConsensumError, match="kind 'submodular'"):
        load_estimator(str(tmp_path))

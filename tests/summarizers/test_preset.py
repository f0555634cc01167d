import shutil

import pytest

import consensum
from consensum.summarizers.preset import Preset
from tests.helpers import PROJECT_ROOT, REVIEWS


@pytest.fixture
def model_directory(tmp_path):
    ontology_path = shutil.copy(PROJECT_ROOT / "sample/ontology.csv", tmp_path)
    preset = Preset(
        method="coverage", options={"words": 6, "ontology": tmp_path / "ontology.csv"}, seed=0, word_budget=25
    )
    preset.save(tmp_path / "model")
    (tmp_path / ontology_path).unlink()
    return tmp_path / "model"


@pytest.mark.parametrize("options", [{}, {"words": 20, "focus": "sound"}])
def test_stored_preset_equals_its_method(model_directory, options):
    expected = consensum.summarize(REVIEWS, ontology=PROJECT_ROOT / "sample/ontology.csv", **{"words": 6} | options)
    assert consensum.summarize(REVIEWS, model=model_directory, **options) == expected


def test_preset_rejects_an_option_that_its_method_ignores(tmp_path):
    Preset(method="fixed-sentence", options={}, seed=0, word_budget=25).save(tmp_path)
    with pytest.raises(consensum.ConsensumError, match="does not support --words"):
        consensum.summarize(REVIEWS, model=tmp_path, words=5)

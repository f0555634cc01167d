import pytest

from consensum.summarizers.baselines.config import RegressConfig
from consensum.summarizers.baselines.regress import Regress
from tests.helpers import make_training_context
from tests.summarizers.baselines.helpers import (
    SPLITS,
    assert_extracts_are_complete,
    assert_ranks_consensus_first,
    assert_requires_references,
    assert_round_trip_is_exact,
)

CONFIG = RegressConfig()


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    return make_training_context(tmp_path_factory.mktemp("regress"))


@pytest.fixture(scope="module")
def model(context):
    return Regress.train(SPLITS, CONFIG, context)


def test_rank_reviews_puts_consensus_first(model):
    assert_ranks_consensus_first(model)


def test_save_and_load_are_exact(model, tmp_path):
    assert_round_trip_is_exact(model, tmp_path)


def test_validate_splits_requires_references():
    assert_requires_references(Regress, CONFIG)


def test_train_writes_extracts(model, context):
    assert_extracts_are_complete(model, context.extracts_directory / "regress.json", CONFIG.extracts.count)

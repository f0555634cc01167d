import pytest

from consensum.summarizers.baselines.config import SubmodularConfig
from consensum.summarizers.baselines.submodular import Submodular
from consensum.summarizers.config import ExtractsParameters
from tests.helpers import make_training_context
from tests.summarizers.baselines.helpers import (
    SPLITS,
    assert_ranks_consensus_first,
    assert_requires_references,
    assert_round_trip_is_exact,
)

CONFIG = SubmodularConfig(extracts=ExtractsParameters(words=4))


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    return make_training_context(tmp_path_factory.mktemp("submodular"))


@pytest.fixture(scope="module")
def model(context):
    return Submodular.train(SPLITS, CONFIG, context)


def test_rank_reviews_puts_consensus_first(model):
    assert_ranks_consensus_first(model)


def test_save_and_load_are_exact(model, tmp_path):
    assert_round_trip_is_exact(model, tmp_path)


def test_validate_splits_requires_references():
    assert_requires_references(Submodular, CONFIG)

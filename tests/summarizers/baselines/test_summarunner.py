import pytest
import torch

from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.baselines.config import SummaRuNNerConfig, SummaRuNNerParameters
from consensum.summarizers.baselines.summarunner import SummaRuNNer
from consensum.summarizers.condense_abstract.condense import Condense
from consensum.summarizers.condense_abstract.vocabulary import Vocabulary
from tests.helpers import make_training_context
from tests.summarizers.baselines.helpers import (
    SPLITS,
    assert_extracts_are_complete,
    assert_ranks_consensus_first,
    assert_requires_references,
    assert_round_trip_is_exact,
)

CONFIG = SummaRuNNerConfig(
    summarunner=SummaRuNNerParameters(
        epochs=6, patience=6, batch_size=4, learning_rate=0.02, dropout=0.0, precision="float32"
    )
)


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    return make_training_context(tmp_path_factory.mktemp("summarunner"))


@pytest.fixture(scope="module")
def model(context):
    torch.manual_seed(0)
    vocabulary = Vocabulary.build(
        [*tokenize_reviews(item) for item in SPLITS.train], summaries=[], size=50, summary_min_count=1
    )
    Condense.create(vocabulary, dimensions=8, hidden=16).save(context.weights_directory / "condense")
    return SummaRuNNer.train(SPLITS, CONFIG, context)


def test_rank_reviews_puts_consensus_first(model):
    assert_ranks_consensus_first(model)


def test_save_and_load_are_exact(model, tmp_path):
    assert_round_trip_is_exact(model, tmp_path)


def test_validate_splits_requires_references():
    assert_requires_references(SummaRuNNer, CONFIG)


def test_train_writes_extracts(model, context):
    assert_extracts_are_complete(model, context.extracts_directory / "summarunner.json", CONFIG.extracts.count)

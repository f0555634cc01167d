"""The training loop on ABSTRACT, whose pooling layer also exercises the factored update."""

import sys
from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

from consensum.summarizers.condense_abstract.config import AbstractParameters
from consensum.summarizers.condense_abstract.objective import train_abstract
from tests.helpers import PROJECT_ROOT, InMemoryCheckpointStore, run_command
from tests.summarizers.condense_abstract.helpers import ITEMS, MODEL_CONFIG, create_models

PARAMETERS = AbstractParameters(
    epochs=2, checks_per_epoch=2, patience=9, batch_size=3, learning_rate=0.01, dropout=0.3, precision="float32"
)
# Each rank draws its own dropout masks and negative samples.
DETERMINISTIC_PARAMETERS = replace(PARAMETERS, dropout=0.0, hinge_weight=0.0)


def train_network(checkpoints=None, parameters=PARAMETERS):
    builder, _ = create_models()
    return train_abstract(
        config=MODEL_CONFIG,
        embeddings=builder.condense.embeddings,
        train_examples=builder.build_examples(ITEMS, extracts=None, uses_copy=True, is_train=True),
        dev_examples=builder.build_examples(ITEMS, extracts=None, uses_copy=True, is_train=False),
        parameters=parameters,
        seed=0,
        checkpoints=checkpoints or InMemoryCheckpointStore(),
    )


def test_interrupted_training_resumes_to_same_weights():
    checkpoints = InMemoryCheckpointStore(interrupt_after=2)
    with pytest.raises(KeyboardInterrupt):
        train_network(checkpoints)
    assert_close(train_network(checkpoints).state_dict(), train_network().state_dict(), atol=0, rtol=0)
    assert len(checkpoints.checkpoint.curve) == 4


def test_early_stopping_keeps_best_weights():
    checkpoints = InMemoryCheckpointStore()
    network = train_network(checkpoints, parameters=replace(PARAMETERS, epochs=50, patience=1, learning_rate=0.5))
    dev_losses = [point["dev_loss"] for point in checkpoints.checkpoint.curve]
    tensors = checkpoints.checkpoint.tensors
    assert len(dev_losses) < 100
    assert dev_losses[-1] > dev_losses[-2] == min(dev_losses)
    assert torch.equal(network.v, tensors["best.v"])
    assert not torch.equal(network.v, tensors["model.v"])


def test_two_ranks_match_one_process(tmp_path):
    weights_path = tmp_path / "weights.pt"
    run_command("torchrun", "--standalone", "--nproc-per-node=2", "-m", __name__, weights_path, cwd=PROJECT_ROOT)
    expected = train_network(parameters=DETERMINISTIC_PARAMETERS).state_dict()
    assert_close(torch.load(weights_path), expected, atol=1e-3, rtol=0)


if __name__ == "__main__":  # the entry point of each rank in `test_two_ranks_match_one_process`
    torch.save(train_network(parameters=DETERMINISTIC_PARAMETERS).state_dict(), sys.argv[1])

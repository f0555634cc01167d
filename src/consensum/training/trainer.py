"""The shared training loop: Adam with max-norm, early stopping on dev, and a checkpoint after each round.

A round is the training between two evaluations on dev. An epoch has up to `checks_per_epoch` rounds.
"""

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from consensum.training.checkpoints import Checkpoint, CheckpointStore, Curve
from consensum.training.config import TrainingConfig
from consensum.training.devices import retain_freed_memory, use_matrix_precision
from consensum.training.distributed import (
    exit_unless_rank_zero,
    join_process_group,
    shard_batch,
    sum_across_ranks,
    sum_gradients,
)
from consensum.training.optimizer import ConstrainedAdam

log = logging.getLogger(__name__)

BATCHES_PER_POOL = 50  # examples are sorted by length within a pool of this many batches
# These strides give each combination of seed, round and rank a distinct PyTorch seed.
SEED_STRIDE = 100_003
RANK_SEED_STRIDE = 2**40

# Maps a batch to its named losses, each summed over the batch, and the count by which they are averaged.
type LossFunction[T] = Callable[[Sequence[T]], tuple[dict[str, Tensor], int]]


def make_length_batches(lengths: Sequence[int], batch_size: int, rng: np.random.Generator) -> list[list[int]]:
    """Return shuffled batches of indices into `lengths`, such that the lengths within a batch are similar."""
    shuffled_indices = rng.permutation(len(lengths))
    length_array = np.asarray(lengths)
    pool_size = batch_size * BATCHES_PER_POOL
    batches = []
    for pool_start in range(0, len(shuffled_indices), pool_size):
        pool = shuffled_indices[pool_start : pool_start + pool_size]
        pool = pool[length_array[pool].argsort(kind="stable")]
        batches += [pool[start : start + batch_size].tolist() for start in range(0, len(pool), batch_size)]
    return [batches[index] for index in rng.permutation(len(batches))]


def run_batches[T](
    model: nn.Module,
    compute_loss: LossFunction[T],
    batches: Iterable[Sequence[T]],
    optimizer: ConstrainedAdam | None = None,
) -> dict[str, float]:
    """Return the mean of each named loss over `batches`. With an `optimizer`, also train on their sum."""
    is_training = optimizer is not None
    model.train(is_training)
    totals: Counter[str] = Counter()
    for batch in batches:
        shard = shard_batch(batch)
        with torch.set_grad_enabled(is_training):
            losses, count = compute_loss(shard) if shard else ({}, 0)
        batch_totals = sum_across_ranks({"count": count} | {name: loss.item() for name, loss in losses.items()})
        if optimizer is not None:
            if losses:
                mean_loss = torch.stack(list(losses.values())).sum() / batch_totals["count"]
                mean_loss.backward()
            sum_gradients(model)
            optimizer.update()
        totals.update(batch_totals)
    total_count = totals.pop("count")
    return {name: total / total_count for name, total in totals.items()}


def fit_model[T](
    model: nn.Module,
    compute_loss: LossFunction[T],
    train_examples: Sequence[T],
    dev_examples: Sequence[T],
    get_length: Callable[[T], int],
    config: TrainingConfig,
    seed: int,
    checkpoints: CheckpointStore,
    lr_schedule: Callable[[float], float] = lambda progress: 1.0,
) -> Curve:
    """Train `model`, resuming from the latest checkpoint, and return the learning curve.

    The model ends in evaluation mode, with the weights for which the loss named "loss" was lowest on dev.
    `lr_schedule` maps the completed fraction of training to a multiplier of the learning rate.
    """
    retain_freed_memory()
    optimizer = ConstrainedAdam(model, config.learning_rate, config.max_norm)
    checkpoint = checkpoints.load_checkpoint()
    curve = checkpoint.curve
    best_weights = _select_by_prefix(checkpoint.tensors, "best.")
    if curve:
        _restore_state(model, optimizer, checkpoint.tensors)
    dev_batches = _make_epoch_batches(dev_examples, get_length, config.batch_size, seed, epoch=0)
    rounds_per_epoch = min(config.checks_per_epoch, math.ceil(len(train_examples) / config.batch_size))
    round_count = config.epochs * rounds_per_epoch

    def apply_lr_schedule(batches: list[list[T]], round_index: int) -> Iterator[list[T]]:
        for batch_index, batch in enumerate(batches):
            progress = (round_index + batch_index / len(batches)) / round_count
            optimizer.param_groups[0]["lr"] = config.learning_rate * lr_schedule(progress)
            yield batch

    while len(curve) < round_count and _count_rounds_since_best(curve) < config.patience:
        round_index = len(curve)
        epoch, round_in_epoch = divmod(round_index, rounds_per_epoch)
        epoch_batches = _make_epoch_batches(train_examples, get_length, config.batch_size, seed, epoch)
        round_batches = epoch_batches[round_in_epoch::rounds_per_epoch]
        # Each round is seeded, so that a checkpoint needs no generator state.
        torch.manual_seed(seed * SEED_STRIDE + round_index + join_process_group().rank * RANK_SEED_STRIDE)
        with use_matrix_precision(config.precision):
            train_losses = run_batches(model, compute_loss, apply_lr_schedule(round_batches, round_index), optimizer)
        dev_losses = run_batches(model, compute_loss, dev_batches)
        _append_curve_point(curve, len(round_batches), train_losses, dev_losses)
        if _count_rounds_since_best(curve) == 0:
            best_weights = {name: weight.clone() for name, weight in _get_trainable_weights(model).items()}
        checkpoints.save_checkpoint(Checkpoint(curve, _collect_state(model, optimizer, best_weights)))
    exit_unless_rank_zero()
    model.load_state_dict(best_weights, strict=False)
    model.eval()
    return curve


def _make_epoch_batches[T](
    examples: Sequence[T], get_length: Callable[[T], int], batch_size: int, seed: int, epoch: int
) -> list[list[T]]:
    rng = np.random.default_rng([seed, epoch])
    index_batches = make_length_batches([get_length(example) for example in examples], batch_size, rng)
    return [[examples[index] for index in batch] for batch in index_batches]


def _append_curve_point(
    curve: Curve, step_count: int, train_losses: dict[str, float], dev_losses: dict[str, float]
) -> None:
    previous_step = curve[-1]["step"] if curve else 0
    point = {"step": previous_step + step_count}
    point |= {f"train_{name}": value for name, value in train_losses.items()}
    point |= {f"dev_{name}": value for name, value in dev_losses.items()}
    curve.append(point)
    log.info("  %s", ", ".join(f"{name} {value:.5g}" for name, value in point.items()))


def _count_rounds_since_best(curve: Curve) -> int:
    if not curve:
        return 0
    best_index = int(np.nanargmin([point["dev_loss"] for point in curve]))
    return len(curve) - 1 - best_index


def _get_trainable_weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}


def _select_by_prefix(tensors: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    """Return the tensors whose names start with `prefix`, under the rest of their names."""
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}


def _collect_state(model: nn.Module, optimizer: ConstrainedAdam, best_weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Return the tensors of a checkpoint, under the stored keys `model.NAME`, `best.NAME` and `adam.INDEX.NAME`."""
    groups = {"model": _get_trainable_weights(model), "best": best_weights}
    groups |= {f"adam.{index}": state for index, state in optimizer.state_dict()["state"].items()}
    return {f"{group}.{name}": tensor for group, tensors in groups.items() for name, tensor in tensors.items()}


def _restore_state(model: nn.Module, optimizer: ConstrainedAdam, tensors: dict[str, Tensor]) -> None:
    model.load_state_dict(_select_by_prefix(tensors, "model."), strict=False)
    optimizer_state = optimizer.state_dict()
    parameter_states = {
        index: state
        for index in optimizer_state["param_groups"][0]["params"]
        if (state := _select_by_prefix(tensors, f"adam.{index}."))
    }
    optimizer.load_state_dict(optimizer_state | {"state": parameter_states})

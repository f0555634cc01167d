"""Data-parallel training under `torchrun`: each rank takes a shard of every batch, and all apply the same update."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import distributed, nn

from consensum.training.optimizer import FACTORS_ATTRIBUTE, GradientFactors


class ProcessGroup(NamedTuple):
    """The rank of this process and the number of ranks."""

    rank: int
    world_size: int


class _GradientStatus(NamedTuple):
    """What one rank has computed for one parameter."""

    has_gradient: bool
    factors: GradientFactors | None


def join_process_group() -> ProcessGroup:
    """Return the process group, initializing it on first use. Outside `torchrun` it has one rank."""
    if "WORLD_SIZE" not in os.environ:
        return ProcessGroup(rank=0, world_size=1)
    if not distributed.is_initialized():
        distributed.init_process_group("cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo")
    return ProcessGroup(rank=distributed.get_rank(), world_size=distributed.get_world_size())


def exit_unless_rank_zero() -> None:
    """Destroy the process group, and exit on every rank but 0, which saves the model."""
    if distributed.is_initialized():
        rank = distributed.get_rank()
        distributed.destroy_process_group()
        if rank != 0:
            sys.exit(0)


def shard_batch[T](batch: Sequence[T]) -> Sequence[T]:
    """Return this rank's examples of `batch`, which may be none."""
    group = join_process_group()
    return batch[group.rank :: group.world_size]


def sum_across_ranks(values: dict[str, float]) -> Counter[str]:
    """Return the sum of each named value over all ranks."""
    totals: Counter[str] = Counter()
    for rank_values in _gather_objects(values):
        totals.update(rank_values)
    return totals


def sum_gradients(model: nn.Module) -> None:
    """Replace the gradient of each trainable parameter by its sum over all ranks."""
    if join_process_group().world_size == 1:
        return
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    local_statuses = [
        _GradientStatus(parameter.grad is not None, vars(parameter).get(FACTORS_ATTRIBUTE)) for parameter in parameters
    ]
    statuses_by_parameter = zip(*_gather_objects(local_statuses), strict=True)
    for parameter, statuses in zip(parameters, statuses_by_parameter, strict=True):
        if rank_factors := [status.factors for status in statuses if status.factors]:
            # Concatenating the factors sums their products, and transfers far less data than the gradient.
            vars(parameter)[FACTORS_ATTRIBUTE] = GradientFactors(
                output_gradients=np.concatenate([factors.output_gradients for factors in rank_factors]),
                inputs=np.concatenate([factors.inputs for factors in rank_factors]),
            )
        elif any(status.has_gradient for status in statuses):
            if parameter.grad is None:
                parameter.grad = torch.zeros_like(parameter)
            distributed.all_reduce(parameter.grad)


def _gather_objects[T](value: T) -> list[T]:
    """Return the `value` of every rank, in rank order."""
    values = [value] * join_process_group().world_size
    if len(values) > 1:
        distributed.all_gather_object(values, value)
    return values

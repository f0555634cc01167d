"""Padding of token sequences, and conversion between modules and stored arrays."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from consensum.training.artifact import Arrays


def pad_sequences(rows: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """Return the ids [B, T], padded with 0, and the row lengths [B]."""
    lengths = np.array([len(row) for row in rows])
    ids = np.zeros((len(rows), lengths.max()), np.int64)
    ids[np.arange(ids.shape[1]) < lengths[:, None]] = np.fromiter(chain.from_iterable(rows), np.int64)
    return torch.from_numpy(ids).to(device), torch.from_numpy(lengths).to(device)


def make_length_mask(lengths: Tensor, width: int) -> Tensor:
    """Return a mask [B, width] that is False on padding."""
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def export_weights(module: nn.Module) -> Arrays:
    """Return the state of `module` as arrays for a `ModelArtifact`."""
    return {name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}


def load_weights[T: nn.Module](module: T, arrays: Arrays, device: torch.device) -> T:
    """Load `arrays` into `module`, and return it on `device` in evaluation mode."""
    module.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    return module.to(device).eval()

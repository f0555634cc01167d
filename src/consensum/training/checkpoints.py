"""Checkpoints, from which interrupted training resumes."""

from dataclasses import dataclass, field
from typing import Any, Protocol

type Curve = list[dict[str, float]]


@dataclass
class Checkpoint:
    """The learning curve so far, and the model's and optimizer's tensors by name."""

    curve: Curve = field(default_factory=list)
    tensors: dict[str, Any] = field(default_factory=dict)


class CheckpointStore(Protocol):
    """Holds the latest checkpoint of one training run."""

    def load_checkpoint(self) -> Checkpoint:
        """Return the latest checkpoint, or an empty one."""

    def save_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Replace the latest checkpoint."""

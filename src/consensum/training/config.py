"""Parameters of the shared training loop."""

from dataclasses import dataclass
from typing import Literal

from consensum.config import Count, Positive, Rate


@dataclass(frozen=True, kw_only=True)
class TrainingConfig:
    """Base of each parameter section that `fit_model` reads. Subclasses override the defaults."""

    epochs: Count = 1
    checks_per_epoch: Count = 1
    patience: Count = 3
    batch_size: Count = 8
    learning_rate: Positive = 0.001
    dropout: Rate = 0.0
    max_norm: Positive | None = 2.0
    precision: Literal["auto", "float32"] = "auto"

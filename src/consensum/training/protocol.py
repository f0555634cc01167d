"""The life cycle of every trained component: validate the data, train, save and load."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self, runtime_checkable

from consensum.errors import InsufficientDataError
from consensum.reviews.item import Item, filter_referenced
from consensum.training.checkpoints import CheckpointStore

MIN_TRAIN_ITEMS = 20


@dataclass(frozen=True)
class Splits:
    """The data that training may read. `labels_path` is the source's `labels.*` file, if it has one."""

    train: Sequence[Item]
    dev: Sequence[Item]
    labels_path: Path | None = None


@dataclass(frozen=True, kw_only=True)
class TrainingContext:
    """What the pipeline provides to a training run."""

    seed: int
    device: str
    checkpoints: CheckpointStore  # also logs the curve of each checkpoint
    log_step: Callable[[int, dict[str, float]], None]  # a curve point, for training without checkpoints
    log_metrics: Callable[[dict[str, float]], None]
    weights_directory: Path  # has a saved model for each required component, under its registry name
    extracts_directory: Path  # has `NAME.json` for each extractor: the top reviews of each train and dev item


class Trainable[Config](Protocol):
    """A component that the `train` stage can train. Each field of `Config` is a section of `params.yaml`."""

    @classmethod
    def validate_splits(cls, splits: Splits, config: Config) -> None:
        """Raise `InsufficientDataError` if `splits` lacks the data that `train` needs."""

    @classmethod
    def train(cls, splits: Splits, config: Config, context: TrainingContext) -> Self:
        """Return a trained instance."""

    def save(self, model_directory: Path) -> None:
        """Write the weights as a `ModelArtifact`."""

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Self:
        """Read a saved model."""


@runtime_checkable
class HasInferenceSettings[Config](Protocol):
    """A summarizer with parameters that can change without retraining, such as the beam size."""

    @classmethod
    def save_inference_settings(cls, model_directory: Path, config: Config, weights_directory: Path) -> None:
        """Complete the saved weights in `model_directory`, so that `load` can read it."""


def require_items(splits: Splits, *, referenced: bool, uses_dev: bool = True) -> None:
    """Raise `InsufficientDataError` unless train has `MIN_TRAIN_ITEMS` items and, with `uses_dev`, dev has one.

    With `referenced`, only items that have a reference summary count.
    """
    train = filter_referenced(splits.train) if referenced else splits.train
    dev = filter_referenced(splits.dev) if referenced else splits.dev
    noun = "items with reference summaries" if referenced else "items"
    if len(train) < MIN_TRAIN_ITEMS:
        raise InsufficientDataError(f"it needs {MIN_TRAIN_ITEMS} {noun} in train, and there are {len(train)}")
    if uses_dev and not dev:
        raise InsufficientDataError(f"it needs {noun} in dev, and there are none")

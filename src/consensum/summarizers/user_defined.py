"""A system that a user defines in `systems/NAME.py`, as a `System` class or a `build` function."""

import runpy
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from consensum.errors import ConsensumError
from consensum.options import Options
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.reviews.splits import read_items, write_items
from consensum.training.artifact import ModelArtifact
from consensum.training.protocol import Splits, TrainingContext

if TYPE_CHECKING:
    from consensum.opinions.analyzer import Analyzer

KIND = "user-defined"
SOURCE_FILE = "system.py"
STATE_DIRECTORY = "state"


@dataclass(frozen=True)
class FunctionSystem:
    """The result of `build(train, dev)`. A closure cannot be stored, so its splits are, and loading rebuilds it."""

    supported_options: ClassVar[frozenset[str]] = frozenset()

    summarize_item: Callable[[Item], str]
    splits: Splits

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Call the user's function on each item."""
        return [Summary(item.id, len(item.reviews), self.summarize_item(item), name=item.name) for item in items]

    def save(self, model_directory: Path) -> None:
        """Write the splits that `build` was given."""
        write_items(self.splits.train, model_directory / "train.jsonl")
        write_items(self.splits.dev, model_directory / "dev.jsonl")


@dataclass(frozen=True)
class UserDefinedSummarizer:
    """Stores a user's system together with its source file."""

    source_path: Path
    system: Any

    @classmethod
    def train(cls, source_path: Path, splits: Splits, context: TrainingContext) -> UserDefinedSummarizer:
        """Train the system that `source_path` defines. It has no parameter sections, so its config is None."""
        definitions = _run_source(source_path)
        if "build" in definitions:
            return cls(source_path, FunctionSystem(definitions["build"](splits.train, splits.dev), splits))
        return cls(source_path, definitions["System"].train(splits, None, context))

    def save(self, model_directory: Path) -> None:
        """Write the source file, and the system's state in a directory of its own."""
        ModelArtifact(KIND, {}).save(model_directory)
        shutil.copyfile(self.source_path, model_directory / SOURCE_FILE)
        (model_directory / STATE_DIRECTORY).mkdir(exist_ok=True)
        self.system.save(model_directory / STATE_DIRECTORY)

    @classmethod
    def load(cls, model_directory: Path, device: str) -> UserDefinedSummarizer:
        """Run the stored source file, and load or rebuild the system."""
        source_path = model_directory / SOURCE_FILE
        state_directory = model_directory / STATE_DIRECTORY
        definitions = _run_source(source_path)
        if "build" in definitions:
            splits = Splits(read_items(state_directory / "train.jsonl"), read_items(state_directory / "dev.jsonl"))
            return cls(source_path, FunctionSystem(definitions["build"](splits.train, splits.dev), splits))
        return cls(source_path, definitions["System"].load(state_directory, device))

    @property
    def supported_options(self) -> frozenset[str]:
        """The options that the user's system declares."""
        return frozenset(self.system.supported_options)

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Delegate to the user's system."""
        return self.system.summarize(items, options, analyzer)


def _run_source(source_path: Path) -> dict[str, Any]:
    definitions = runpy.run_path(str(source_path))
    if "build" not in definitions and "System" not in definitions:
        raise ConsensumError(f"{source_path} must define a function build(train, dev) or a class System.")
    return definitions

"""An untrained summarizer with fixed options, stored so that it can be registered and promoted."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from consensum.opinions.analyzer import Analyzer
from consensum.options import Options
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.summarizers.loading import create_method
from consensum.summarizers.protocol import Summarizer
from consensum.training.artifact import ModelArtifact

KIND = "preset"


@dataclass(frozen=True, kw_only=True)
class Preset:
    """A method of the registry with its settings. Paths in `options` are copied into the stored model."""

    supported_options: ClassVar[frozenset[str]] = frozenset({"k", "words", "focus", "focus_file"})

    method: str
    options: dict[str, Any]  # by their public names
    seed: int
    word_budget: int

    def resolve(self, options: Options) -> tuple[Summarizer, Options]:
        """Return the method, and `options` on top of the stored ones."""
        summarizer = create_method(self.method, seed=self.seed, word_budget=self.word_budget)
        options.reject_unsupported(self.supported_options & summarizer.supported_options, "This model")
        stored_options = {name: value for name, value in self.options.items() if name not in options.changed_values}
        return summarizer, replace(options, model=None, method=self.method, **stored_options)

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Summarize with the stored analysis settings, not those of `analyzer`."""
        summarizer, merged_options = self.resolve(options)
        return summarizer.summarize(items, merged_options, Analyzer(merged_options))

    def save(self, model_directory: Path) -> None:
        """Write the settings, and a copy of the ontology and the sentiment model if they are files."""
        paths = {name: value for name, value in self.options.items() if isinstance(value, Path)}
        config = {
            "method": self.method,
            "options": {name: value for name, value in self.options.items() if name not in paths},
            "files": {name: path.name for name, path in paths.items()},
            "seed": self.seed,
            "word_budget": self.word_budget,
        }
        ModelArtifact(KIND, config).save(model_directory)
        for path in paths.values():
            if path.is_dir():
                shutil.copytree(path, model_directory / path.name, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(path, model_directory / path.name)

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Preset:
        """Read a stored preset. Untrained methods run on the CPU whatever `device` is."""
        config = ModelArtifact.load(model_directory).config
        paths = {name: model_directory / file_name for name, file_name in config["files"].items()}
        return cls(
            method=config["method"],
            options=config["options"] | paths,
            seed=config["seed"],
            word_budget=config["word_budget"],
        )

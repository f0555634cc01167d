"""The stored form of a model: `model.json`, `weights.safetensors` and optionally `use.json` in one directory."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from consensum.errors import ConsensumError
from consensum.training import migrations

HEADER_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
INFERENCE_FILE = "use.json"

type Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class ModelArtifact:
    """A stored model. The keys of `config`, `arrays` and `inference_settings` are a released format.

    Components map those keys to their fields explicitly, so that renaming a field cannot change the format.
    """

    kind: str
    config: dict[str, Any]
    arrays: Arrays = field(default_factory=dict)
    inference_settings: dict[str, Any] | None = None  # read by `load`; written by `write_inference_settings`

    def save(self, model_directory: Path) -> None:
        """Write the header and the weights."""
        model_directory.mkdir(parents=True, exist_ok=True)
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        save_file(arrays, model_directory / WEIGHTS_FILE)
        header = {"format_version": migrations.FORMAT_VERSION, "kind": self.kind, "config": self.config}
        (model_directory / HEADER_FILE).write_text(json.dumps(header), "utf-8")

    @classmethod
    def load(cls, model_directory: Path, *, with_arrays: bool = True) -> ModelArtifact:
        """Read a model of any released format, migrated to the current one."""
        try:
            paths = [model_directory / HEADER_FILE, *model_directory.glob(INFERENCE_FILE)]
            documents = {path.name: json.loads(path.read_text("utf-8")) for path in paths}
            header = documents[HEADER_FILE]
            if header["format_version"] > migrations.FORMAT_VERSION:
                raise ConsensumError(
                    f"The model in {model_directory} has format version {header['format_version']}, and this "
                    f"release reads up to {migrations.FORMAT_VERSION}. Upgrade consensum."
                )
            migrations.migrate_documents(header["kind"], documents, header["format_version"])
            arrays = load_file(model_directory / WEIGHTS_FILE) if with_arrays else {}
            return cls(header["kind"], header["config"], arrays, documents.get(INFERENCE_FILE))
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise ConsensumError(f"{model_directory} is not a complete consensum model: {error}") from error

    def require_inference_settings(self) -> dict[str, Any]:
        """Return `inference_settings`, or raise if these are bare weights from the training stage."""
        if self.inference_settings is None:
            raise ConsensumError(f"This {self.kind} model has no {INFERENCE_FILE}. Use the copy in models/.")
        return self.inference_settings


def write_inference_settings(model_directory: Path, settings: dict[str, Any]) -> None:
    """Write the settings that can change without retraining."""
    (model_directory / INFERENCE_FILE).write_text(json.dumps(settings, indent=1) + "\n", "utf-8")


def has_model(directory: Path) -> bool:
    """Return True if `directory` holds a stored model."""
    return (directory / HEADER_FILE).exists()

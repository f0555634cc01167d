"""One training run: its MLflow run, its learning curve and its checkpoint file."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

lazy from safetensors import safe_open
lazy from safetensors.torch import save_file

from consensum.pipeline.files import hash_directory, hash_files
from consensum.pipeline.parameters import list_config_sections
from consensum.pipeline.workspace import Workspace
from consensum.registry import COMPONENTS, WRAPPERS
from consensum.tracking.runs import CONTENT_TAG, Run
from consensum.training.artifact import WEIGHTS_FILE, ModelArtifact
from consensum.training.checkpoints import Checkpoint, Curve
from consensum.training.protocol import TrainingContext

log = logging.getLogger(__name__)


def get_curve_path(workspace: Workspace, component: str) -> Path:
    """Return the learning curve of `component`."""
    return workspace.get_report_path(f"curves/{component}.json")


def hash_weights(model_directory: Path) -> str:
    """Return the hash that links a model to its training run, and that inference settings do not change."""
    if ModelArtifact.load(model_directory, with_arrays=False).kind in WRAPPERS:  # their weights file is empty
        return hash_directory(model_directory)
    return hash_files([model_directory / WEIGHTS_FILE])


@dataclass
class TrainingRun:
    """Logs the curve as it grows, and is the `CheckpointStore`. Under `torchrun` only rank 0 has a `run`."""

    workspace: Workspace
    name: str
    run: Run | None
    curve: Curve = field(default_factory=list)

    @property
    def checkpoint_path(self) -> Path:
        """The file from which an interrupted run resumes."""
        return self.workspace.project.state_directory / "checkpoints" / f"{self.name}.safetensors"

    def build_context(self) -> TrainingContext:
        """Return the context for `Trainable.train`."""
        project = self.workspace.project
        return TrainingContext(
            seed=self.workspace.params.seed,
            device=self.workspace.params.device,
            checkpoints=self,
            log_step=self.log_step,
            log_metrics=self.log_metrics,
            weights_directory=project.weights_directory,
            extracts_directory=project.work_directory / "extracts",
        )

    def log_step(self, step: int, values: dict[str, float]) -> None:
        """Add a point to the curve."""
        self.curve.append({"step": step} | values)
        self.log_metrics(values, step)

    def log_metrics(self, values: dict[str, float], step: int = 0) -> None:
        """Log `values` to MLflow."""
        if self.run:
            self.run.log_metrics(values, step)

    def log_point(self, point: dict[str, float]) -> None:
        """Add a point that has its step under the key "step"."""
        self.log_step(int(point["step"]), {key: value for key, value in point.items() if key != "step"})

    def load_checkpoint(self) -> Checkpoint:
        """Return the checkpoint if it was made with the current parameters, data and code."""
        if not self.checkpoint_path.exists():
            return Checkpoint()
        with safe_open(self.checkpoint_path, "pt") as file:
            if file.metadata()["group"] != self.workspace.provenance.group:
                return Checkpoint()
            self.curve = json.loads(file.metadata()["curve"])
            log.info("Resuming from step %d.", self.curve[-1]["step"])
            return Checkpoint(list(self.curve), {name: tensor.clone() for name, tensor in file.get_tensors().items()})

    def save_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Log the checkpoint's last point, and replace the file atomically."""
        if self.run is None:
            return
        self.log_point(checkpoint.curve[-1])
        self.checkpoint_path.parent.mkdir(parents=True, exist_ok=True)
        temporary_path = self.checkpoint_path.with_suffix(".tmp")
        metadata = {"group": self.workspace.provenance.group, "curve": json.dumps(checkpoint.curve)}
        save_file(checkpoint.tensors, temporary_path, metadata)
        temporary_path.replace(self.checkpoint_path)

    def finish(self, model_directory: Path) -> None:
        """Link the run to the saved weights. A summarizer is logged later, with its inference settings."""
        assert self.run is not None
        self.run.set_tag(CONTENT_TAG, hash_weights(model_directory))
        if self.name in COMPONENTS:
            self.run.log_component(model_directory, self.name)
        self.checkpoint_path.unlink(missing_ok=True)


@contextmanager
def start_training_run(workspace: Workspace, name: str) -> Iterator[TrainingRun]:
    """Yield the training run of the component `name`."""
    if os.environ.get("RANK", "0") != "0":
        yield TrainingRun(workspace, name, run=None)
        return
    params = workspace.flatten_sections(*list_config_sections(name, with_inference=False))
    with workspace.track_run("training", name, params) as run:
        yield TrainingRun(workspace, name, run)

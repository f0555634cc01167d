"""What stages share: the project's files, its parameters and its MLflow store."""

import hashlib
import json
import logging
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, is_dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from consensum.pipeline.files import hash_files, write_text
from consensum.pipeline.installation import PACKAGE_DIRECTORY
from consensum.pipeline.parameters import SAMPLE_SOURCE, Parameters, load_parameters
from consensum.project import Project
from consensum.registry import is_standalone
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.reviews.splits import SPLITS, read_items
from consensum.tracking.runs import Provenance, Run, get_parent_run, track_run
from consensum.tracking.store import TrackingStore
from consensum.training.protocol import Splits

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workspace:
    """A project with validated parameters."""

    project: Project
    params: Parameters

    @classmethod
    def open(cls, project: Project) -> Workspace:
        """Read the project's parameters."""
        return cls(project, load_parameters(project))

    @cached_property
    def store(self) -> TrackingStore:
        """The MLflow store, which is created if it is missing."""
        return TrackingStore.open(self.project, create=True)

    @cached_property
    def provenance(self) -> Provenance:
        """The parameters, data, code and commit of this pipeline run."""
        # MD5 is the name of each file in DVC's cache.
        tags = {
            f"data.{split}.md5": hashlib.md5(self.project.get_split_path(split).read_bytes()).hexdigest()
            for split in SPLITS
        }
        code_hash = hash_files(sorted(PACKAGE_DIRECTORY.rglob("*.py")))
        group = hashlib.sha256(f"{replace(self.params, scheduler=None)}{tags}{code_hash}".encode()).hexdigest()[:12]
        is_synthetic = self.params.data.source == SAMPLE_SOURCE
        tags |= {
            "mlflow.source.git.commit": self._run_git("rev-parse", "--verify", "--quiet", "HEAD"),
            "mlflow.source.name": "dvc.yaml",
            "git.dirty": str(bool(self._run_git("status", "--porcelain", "--untracked-files=no"))).lower(),
            "code.sha256": code_hash,
            "data.synthetic": str(is_synthetic).lower(),
        }
        source_name = "synthetic sample" if is_synthetic else Path(self.params.data.source).name
        return Provenance(group, f"{source_name} {group}", tags)

    def load_split(self, split: str) -> list[Item]:
        """Return the items of `split`."""
        return read_items(self.project.get_split_path(split))

    def load_training_splits(self) -> Splits:
        """Return the data that training may read."""
        return Splits(self.load_split("train"), self.load_split("dev"), self.find_auxiliary_file("labels"))

    def find_auxiliary_file(self, name: str) -> Path | None:
        """Return the source directory's `ontology`, `labels` or `published_outputs` file, if it has one."""
        paths = sorted((self.project.work_directory / "extras").iterdir())
        return next((path for path in paths if path.name.lower().startswith(name)), None)

    def get_report_path(self, name: str) -> Path:
        """Return the path of a file in `reports/`."""
        return self.project.reports_directory / name

    def get_weights_directory(self, component: str) -> Path:
        """Return the output of the training stage of `component`."""
        parent = self.project.models_directory if is_standalone(component) else self.project.weights_directory
        return parent / component

    def qualify_system(self, system: str) -> str:
        """Return the name of the outputs of `system`. A user-defined system hides a built-in one of its name."""
        return f"own/{system}" if system in self.params.own_systems else system

    def get_model_directory(self, qualified_name: str) -> Path:
        """Return the self-contained model of a system."""
        return self.project.models_directory / qualified_name

    def get_summaries_path(self, qualified_name: str) -> Path:
        """Return the test summaries of a system."""
        return self.project.work_directory / "summaries" / f"{qualified_name}.jsonl"

    def write_summaries(self, qualified_name: str, summaries: Sequence[Summary]) -> None:
        """Write the test summaries of a system as JSON lines."""
        lines = [json.dumps({"item": summary.item, "summary": summary.summary}) + "\n" for summary in summaries]
        write_text(self.get_summaries_path(qualified_name), "".join(lines))

    def read_summaries(self, system: str) -> dict[str, str]:
        """Return the test summaries of `system` by item id; none if it was skipped."""
        path = self.get_summaries_path(self.qualify_system(system))
        lines = path.read_text("utf-8").strip().splitlines() if path.exists() else []
        return {row["item"]: row["summary"] for row in map(json.loads, lines)}

    def read_skip_reason(self, component: str) -> str:
        """Return why the plan skips `component`, or an empty string."""
        return (self.project.work_directory / "plan" / component).read_text("utf-8").strip()

    def flatten_sections(self, *section_names: str) -> dict[str, Any]:
        """Return the seed, the source and the parameters of `section_names`, by dotted name."""
        flat: dict[str, Any] = {"seed": self.params.seed, "data.source": self.params.data.source}
        for name in section_names:
            section: Any = getattr(self.params, name)
            if is_dataclass(type(section)):
                flat |= {f"{name}.{key}": value for key, value in asdict(section).items()}
            else:
                flat[name] = section
        return flat

    def track_run(
        self, kind: str, name: str, params: Mapping[str, Any], results_path: Path | None = None
    ) -> AbstractContextManager[Run]:
        """Return an MLflow run of this pipeline run, identified by the hash of `results_path`."""
        content = hash_files([results_path]) if results_path else ""
        return track_run(self.store, self.provenance, kind, name, params, content)

    def get_parent_run(self) -> Run:
        """Return the MLflow run that groups this pipeline run."""
        return get_parent_run(self.store, self.provenance)

    def _run_git(self, *arguments: str) -> str:
        process = subprocess.run(
            ["git", *arguments], cwd=self.project.root, capture_output=True, text=True, check=False
        )
        return process.stdout.strip()


def skip_stage(name: str, reason: str, *output_paths: Path) -> None:
    """Log why `name` is skipped, and write placeholders for the outputs that DVC expects."""
    log.info("Skipping %s: %s.", name, reason)
    for path in output_paths:
        if path.suffix:
            write_text(path, "{}\n" if path.suffix == ".json" else "\n")
        else:
            write_text(path / "skipped.txt", reason + "\n")

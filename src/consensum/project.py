"""The directory layout of a project."""

from dataclasses import dataclass
from pathlib import Path

from consensum.errors import ConsensumError


@dataclass(frozen=True)
class Project:
    """A directory with `dvc.yaml` and `params.yaml`. All paths are absolute."""

    root: Path

    @classmethod
    def open(cls, directory: Path) -> Project:
        """Return the project whose root is `directory`, or raise `ConsensumError`."""
        root = directory.resolve()
        for name in ("dvc.yaml", "params.yaml"):
            if not (root / name).exists():
                raise ConsensumError(
                    f"{root} is not a consensum project: {name} was not found. Run `consensum init {root}`."
                )
        return cls(root)

    @classmethod
    def find(cls) -> Project:
        """Return the project that contains the working directory, or else one rooted at that directory."""
        start = Path.cwd()
        return cls(next((path for path in (start, *start.parents) if (path / "dvc.yaml").exists()), start))

    @property
    def origin(self) -> Project:
        """The project itself or, in a temporary workspace of `dvc exp run`, the project that it is a copy of."""
        for path in self.root.parents:
            if path.parts[-3:] == (".dvc", "tmp", "exps"):
                return Project(path.parents[2])
        return self

    @property
    def params_path(self) -> Path:
        """The parameters."""
        return self.root / "params.yaml"

    @property
    def state_directory(self) -> Path:
        """Locks, links, caches and checkpoints, which neither git nor DVC tracks."""
        return self.root / ".consensum"

    @property
    def store_directory(self) -> Path:
        """The local MLflow store. Temporary experiments log to their origin's, which outlives them."""
        return self.origin.root / "mlruns"

    @property
    def work_directory(self) -> Path:
        """Intermediate stage outputs."""
        return self.root / "work"

    @property
    def weights_directory(self) -> Path:
        """The output of each training stage."""
        return self.work_directory / "weights"

    @property
    def models_directory(self) -> Path:
        """Self-contained models."""
        return self.root / "models"

    @property
    def reports_directory(self) -> Path:
        """Metrics, curves and the comparison."""
        return self.root / "reports"

    def get_split_path(self, split: str) -> Path:
        """Return the ingested items of `split`."""
        return self.work_directory / "corpus" / f"{split}.jsonl"

    def get_system_path(self, name: str) -> Path:
        """Return the source file of the user-defined system `name`."""
        return self.root / "systems" / f"{name}.py"

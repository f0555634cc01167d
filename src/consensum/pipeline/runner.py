"""DVC's graph of stages, and running them one by one."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dvc.exceptions import DvcException, ReproductionError
from dvc.repo import Repo

from consensum.errors import ConsensumError, suggest_name
from consensum.pipeline.forkserver import StageProcessError, fork_stages
from consensum.project import Project


class TransientError(ConsensumError):
    """A stage could not reach a server, and a retry may succeed."""


class DvcRunner:
    """The DVC repository of one project."""

    def __init__(self, project: Project) -> None:
        self.project = project
        try:
            self.repo = Repo(str(project.root))
            self.graph = self.repo.index.graph
        except DvcException as error:
            raise ConsensumError(f"DVC cannot read the project: {error}") from error
        self.stages = list(self.repo.index.stages)
        self.repo.scm_context.quiet = True

    def build_graph(self, targets: Sequence[str] = ()) -> dict[str, list[str]]:
        """Return `targets`, or all stages, and their ancestors in topological order, each with its dependencies."""
        dependencies = {
            stage.addressing: sorted(other.addressing for other in self.graph.successors(stage)) for stage in self.graph
        }
        ordered: dict[str, list[str]] = {}

        def add_stage(name: str) -> None:
            if name not in ordered:
                for dependency in dependencies[name]:
                    add_stage(dependency)
                ordered[name] = dependencies[name]

        for name in self._expand_targets(targets):
            add_stage(name)
        return ordered

    def find_producer(self, output_path: Path) -> str:
        """Return the stage that has `output_path` as an output."""
        for stage in self.stages:
            if any(Path(output.fs_path) == output_path for output in stage.outs):
                return stage.addressing
        raise ConsensumError(f"No stage in dvc.yaml has the output {output_path}.")

    def is_up_to_date(self, stages: Sequence[str]) -> bool:
        """Return True if every stage in `stages` is up to date."""
        try:
            return self.repo.status().keys().isdisjoint(stages)  # given targets, DVC rereads its files for each
        except DvcException:
            return False  # reproducing the stage reports the cause

    def reproduce_stage(self, stage: str) -> bool:
        """Run `stage` if it is out of date, as `dvc repro --single-item` does. Return True if it ran."""
        try:
            with _silence_dvc(), fork_stages():
                return bool(self.repo.reproduce(stage, single_item=True))
        except DvcException as error:
            cause = error.__cause__ if isinstance(error, ReproductionError) else error
            is_transient = isinstance(cause, StageProcessError) and cause.exit_code == os.EX_TEMPFAIL
            error_class = TransientError if is_transient else ConsensumError
            raise error_class(f"The stage {stage} failed: {cause}") from None

    def _expand_targets(self, targets: Sequence[str]) -> list[str]:
        """Expand the name of a `foreach` group to its stages."""
        names = [stage.addressing for stage in self.stages]
        expanded = []
        for target in targets:
            matches = [name for name in names if target in (name, name.partition("@")[0])]
            if not matches:
                raise ConsensumError(f"There is no stage {target!r}. {suggest_name(target, names)}")
            expanded += matches
        return expanded or names


@contextmanager
def _silence_dvc() -> Iterator[None]:
    logger = logging.getLogger("dvc")
    output_logger = logging.getLogger("dvc.output")
    previous_level, previous_propagate, previous_output_level = logger.level, logger.propagate, output_logger.level
    logger.setLevel(logging.WARNING)
    logger.propagate = False  # Prefect would print each warning again
    output_logger.setLevel(logging.ERROR)  # it warns of an empty split at every stage
    try:
        yield
    finally:
        logger.setLevel(previous_level)
        logger.propagate = previous_propagate
        output_logger.setLevel(previous_output_level)

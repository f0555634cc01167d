"""What surrounds a pipeline run: the project lock, the upgrade, and keeping MLflow in step with DVC."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from filelock import FileLock, Timeout

from consensum.errors import ConsensumError
from consensum.pipeline.files import hash_files
from consensum.pipeline.installation import link_installation
from consensum.pipeline.parameter_file import update_parameter_file
from consensum.pipeline.runner import DvcRunner
from consensum.pipeline.upgrade import upgrade_project
from consensum.project import Project
from consensum.tracking.store import DATABASE_FILE, TrackingStore
lazy from consensum.pipeline.sync import sync_tracking_store
lazy from consensum.pipeline.workspace import Workspace
lazy from consensum.tracking.runs import close_orphaned_runs

STAMP_FILE = "in-step-with.txt"  # the hash of the dvc.lock whose outputs the local store holds


@contextmanager
def lock_project(project: Project, overrides: Sequence[str] = ()) -> Iterator[None]:
    """Hold the project's reentrant run lock, with its files upgraded and its parameters overridden and valid."""
    try:
        lock = FileLock(project.state_directory / "run.lock", is_singleton=True).acquire(blocking=False)
    except Timeout:
        raise ConsensumError("Another run is in progress in this project. Wait for it to finish.") from None
    with lock:
        link_installation(project)
        if instructions := upgrade_project(project):
            raise ConsensumError("\n".join(instructions))
        update_parameter_file(project, overrides)
        yield


def sync_if_up_to_date(runner: DvcRunner, stages: Sequence[str]) -> bool:
    """Return True if every stage in `stages` is up to date, after logging to MLflow any output that it lacks."""
    project = runner.project
    stamp_path = project.store_directory / STAMP_FILE
    if not runner.is_up_to_date(stages):
        stamp_path.unlink(missing_ok=True)
        return False
    lock_hash = hash_files([project.root / "dvc.lock"])
    is_local = TrackingStore.open(project, create=True).is_local
    has_stamp = stamp_path.exists() and stamp_path.read_text() == lock_hash
    if not (is_local and has_stamp and (project.store_directory / DATABASE_FILE).exists()):
        sync_tracking_store(Workspace.open(project))
        if is_local:
            stamp_path.write_text(lock_hash)
    return True


@contextmanager
def close_runs_on_failure(project: Project) -> Iterator[None]:
    """Leave no MLflow run in the RUNNING state if the block raises."""
    try:
        yield
    except BaseException as error:
        try:
            close_orphaned_runs(TrackingStore.open(project, create=True))
        except Exception as tracking_error:  # the next pipeline run closes them
            error.add_note(f"MLflow runs could not be closed: {tracking_error}")
        raise

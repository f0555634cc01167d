"""MLflow runs, grouped by pipeline run."""

import hashlib
import socket
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import Any

lazy import mlflow

from consensum.tracking.store import TrackingStore

CONTENT_TAG = "consensum.content"  # the hash of the weights, model or results that a run or version holds
MAX_METRICS_PER_REQUEST = 1000


@dataclass(frozen=True)
class Provenance:
    """The origin of a run. `group` hashes the parameters, data and code, which one pipeline run's stages share."""

    group: str
    title: str
    tags: Mapping[str, str]


@dataclass(frozen=True)
class Run:
    """One MLflow run."""

    store: TrackingStore
    id: str

    def log_metrics(self, values: Mapping[str, float], step: int = 0) -> None:
        """Log each of `values` at `step`."""
        timestamp = int(time.time() * 1000)
        for batch in batched(values.items(), MAX_METRICS_PER_REQUEST, strict=False):
            metrics = [mlflow.entities.Metric(key, value, timestamp, step) for key, value in batch]
            self.store.client.log_batch(self.id, metrics)

    def set_tag(self, name: str, value: str) -> None:
        """Set one tag."""
        self.store.client.set_tag(self.id, name, value)

    def log_text(self, text: str, file_name: str) -> None:
        """Log `text` as an artifact."""
        self.store.client.log_text(self.id, text, file_name)

    def log_figure(self, figure: Any, file_name: str) -> None:
        """Log a Matplotlib figure as an artifact."""
        self.store.client.log_figure(self.id, figure, file_name)

    def log_component(self, model_directory: Path, name: str) -> None:
        """Log a model that is not a summarizer, in our stored format."""
        client = self.store.client
        model = client.create_logged_model(
            self.store.experiment_id, name, source_run_id=self.id, model_type="consensum"
        )
        client.log_model_artifacts(model.model_id, str(model_directory))
        client.finalize_logged_model(model.model_id, "READY")
        client.log_outputs(self.id, [mlflow.entities.LoggedModelOutput(model.model_id, 0)])


def get_parent_run(store: TrackingStore, provenance: Provenance) -> Run:
    """Return the parent of all runs of one pipeline run, creating it if necessary."""
    identity = {"group": provenance.group, "kind": "pipeline"}
    if existing := _search_latest_run(store, identity):
        return Run(store, existing.info.run_id)
    run = _create_run(store, provenance.title, identity, provenance.tags)
    store.client.set_terminated(run.id)
    return run


def find_finished_run(store: TrackingStore, kind: str, content: str) -> Run | None:
    """Return the run that logged the weights or results with the hash `content`."""
    latest = _search_latest_run(store, {"kind": kind, "content": content})
    return Run(store, latest.info.run_id) if latest and latest.info.status == "FINISHED" else None


def close_orphaned_runs(store: TrackingStore) -> None:
    """Mark as killed the runs that an earlier pipeline run of this project left running."""
    query = f"attributes.status = 'RUNNING' and tags.`consensum.project` = '{_compute_project_id(store)}'"
    for run in store.client.search_runs([store.experiment_id], query):
        store.client.set_terminated(run.info.run_id, "KILLED")


@contextmanager
def track_run(
    store: TrackingStore, provenance: Provenance, kind: str, name: str, params: Mapping[str, Any], content: str = ""
) -> Iterator[Run]:
    """Yield a run that ends as FINISHED, FAILED or KILLED, and is tagged with `content` if it finishes."""
    start_time = time.perf_counter()
    run = _resume_or_create_run(store, provenance, kind, name)
    store.client.log_batch(run.id, params=[mlflow.entities.Param(key, str(value)) for key, value in params.items()])
    try:
        yield run
        if content:
            run.set_tag(CONTENT_TAG, content)
    except BaseException as error:
        store.client.set_terminated(run.id, "FAILED" if isinstance(error, Exception) else "KILLED")
        raise
    if kind == "training":
        run.log_metrics({"seconds": time.perf_counter() - start_time})
    store.client.set_terminated(run.id)


def _resume_or_create_run(store: TrackingStore, provenance: Provenance, kind: str, name: str) -> Run:
    parent = get_parent_run(store, provenance)
    identity = {"kind": kind, "name": name}
    latest = _search_latest_run(store, identity | {"project": _compute_project_id(store)})
    if latest is not None and latest.info.status != "FINISHED":
        if latest.data.tags["consensum.group"] == provenance.group:
            store.client.update_run(latest.info.run_id, "RUNNING")
            return Run(store, latest.info.run_id)
        if latest.info.status == "RUNNING":
            store.client.set_terminated(latest.info.run_id, "KILLED")
    title = name if kind == "evaluation" else f"{kind} {name}"
    tags = {**provenance.tags, "mlflow.parentRunId": parent.id}
    return _create_run(store, title, identity | {"group": provenance.group}, tags)


def _search_latest_run(store: TrackingStore, identity: Mapping[str, str]) -> Any:
    query = " and ".join(f"tags.`consensum.{key}` = {value!r}" for key, value in identity.items())
    return next(iter(store.client.search_runs([store.experiment_id], query, max_results=1)), None)


def _create_run(store: TrackingStore, title: str, identity: Mapping[str, str], tags: Mapping[str, str]) -> Run:
    identity = {**identity, "project": _compute_project_id(store)}
    all_tags = {**tags, **{f"consensum.{key}": value for key, value in identity.items()}}
    return Run(store, store.client.create_run(store.experiment_id, tags=all_tags, run_name=title).info.run_id)


def _compute_project_id(store: TrackingStore) -> str:
    """Distinguish the projects that share a server. A local store has one, whose id must survive a move."""
    location = "" if store.is_local else f"{socket.gethostname()} {store.project.root}"
    return hashlib.sha256(location.encode()).hexdigest()[:12]

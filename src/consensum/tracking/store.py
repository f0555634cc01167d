"""The connection to a project's MLflow store."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

lazy import mlflow
lazy import requests

from consensum.errors import ConsensumError
from consensum.project import Project

EXPERIMENT_NAME = "consensum"
URI_VARIABLE = "MLFLOW_TRACKING_URI"
DATABASE_FILE = "mlflow.db"
# The tables and columns in which MLflow records absolute artifact locations.
LOCATION_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


@dataclass(frozen=True)
class TrackingStore:
    """The store that `MLFLOW_TRACKING_URI` names or, if `is_local`, the database in the project."""

    project: Project
    uri: str
    is_local: bool

    @classmethod
    def open(cls, project: Project, *, create: bool = False) -> TrackingStore:
        """Locate the store without importing MLflow. A missing local store is an error unless `create` is set."""
        if uri := os.environ.get(URI_VARIABLE):
            return cls(project, uri, is_local=False)
        database_path = project.store_directory / DATABASE_FILE
        if database_path.exists():
            _relocate_artifacts(database_path)
        elif create:
            database_path.parent.mkdir(exist_ok=True)
        else:
            raise ConsensumError(f"There is no MLflow store at {database_path}. Run `consensum run` in a project.")
        return cls(project, f"sqlite:///{database_path}", is_local=True)

    @cached_property
    def client(self) -> Any:
        """An `MlflowClient` that ignores MLflow's global tracking URI."""
        return mlflow.MlflowClient(tracking_uri=self.uri)

    @cached_property
    def experiment_id(self) -> str:
        """The id of our experiment, which is created on first use."""
        if experiment := self.client.get_experiment_by_name(EXPERIMENT_NAME):
            return experiment.experiment_id
        is_server = self.uri.startswith(("http", "databricks"))  # a server chooses the artifact location
        location = None if is_server else (self.project.store_directory / "artifacts").as_uri()
        tags = {"mlflow.experimentKind": "custom_model_development"}
        return self.client.create_experiment(EXPERIMENT_NAME, location, tags)

    @contextmanager
    def activate(self) -> Iterator[None]:
        """Make this store MLflow's global one, for functions that take no client, and restore the previous one."""
        previous_variable = os.environ.get(URI_VARIABLE)
        previous_uri = mlflow.get_tracking_uri() if mlflow.is_tracking_uri_set() else None
        mlflow.set_tracking_uri(self.uri)
        try:
            yield
        finally:
            mlflow.set_tracking_uri(previous_uri)  # also writes the environment variable
            if previous_variable is None:
                os.environ.pop(URI_VARIABLE, None)


def is_transient(error: BaseException | None) -> bool:
    """Return True if `error` or its cause is an unreachable or busy server, so that a retry may succeed."""
    while error is not None and not isinstance(error, ConsensumError):
        http_errors = (requests.ConnectionError, requests.Timeout, requests.exceptions.RetryError)
        if isinstance(error, (ConnectionError, TimeoutError, *http_errors)):
            return True
        error = error.__cause__ or error.__context__
    return False


def _relocate_artifacts(database_path: Path) -> None:
    """Rewrite the artifact locations of a project that was moved or copied."""
    current_location = (database_path.parent / "artifacts").as_uri()
    with closing(sqlite3.connect(database_path, timeout=30)) as connection, connection:
        if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'logged_models'").fetchone():
            return
        query = "SELECT artifact_location FROM experiments WHERE name = ?"
        (stored_location,) = connection.execute(query, [EXPERIMENT_NAME]).fetchone() or [current_location]
        is_in_project = stored_location.startswith("file:") and stored_location.endswith("/mlruns/artifacts")
        if is_in_project and stored_location != current_location:
            for table, column in LOCATION_COLUMNS:
                statement = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
                connection.execute(statement, [stored_location, current_location])

"""Summarizers in MLflow's model registry."""

import contextlib
import io
import re
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

lazy import mlflow
lazy from mlflow.types import schema

from consensum.errors import ConsensumError
from consensum.project import Project
from consensum.tracking.runs import CONTENT_TAG, Run
from consensum.tracking.store import TrackingStore, is_transient

_VERSION_URI = re.compile(r"models:/(?P<name>[\w.-]+)(?:/(?P<version>[\w-]+)|@(?P<alias>[\w-]+))")


def find_version(store: TrackingStore, name: str, content: str) -> Any:
    """Return the latest version of the registered model `name` whose files have the hash `content`, or None."""
    query = f"name = '{name}' and tags.`{CONTENT_TAG}` = '{content}'"
    return next(iter(store.client.search_model_versions(query, order_by=["version_number DESC"])), None)


def register_model(run: Run, name: str, model_directory: Path, content: str) -> None:
    """Log `model_directory` as a pyfunc model of `run`, and register it as the next version of `name`."""
    client = run.store.client
    source_run = client.get_run(run.id)
    run_tags = source_run.data.tags
    tags = {key: value for key, value in run_tags.items() if key.startswith(("data.", "code.", "git."))}
    tags |= {"git.commit": run_tags.get("mlflow.source.git.commit", ""), "system": name, CONTENT_TAG: content}
    with (
        run.store.activate(),
        mlflow.start_run(run.id, log_system_metrics=False),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        # A loader module keeps both code and pickles out of the logged model.
        logged_model = mlflow.pyfunc.log_model(
            name=name,
            loader_module="consensum.pyfunc",
            data_path=str(model_directory),
            signature=_build_signature(),
            pip_requirements=[f"consensum=={metadata.version('consensum')}"],
        )
        mlflow.log_artifact(str(run.store.project.params_path), f"params/{content}")
        mlflow.register_model(logged_model.model_uri, name, tags=tags)
    client.set_terminated(run.id, end_time=source_run.info.end_time)


def resolve_version(uri: str, store: TrackingStore | None = None) -> Any:
    """Return the version that `models:/NAME/NUMBER`, `models:/NAME/latest` or `models:/NAME@ALIAS` refers to."""
    client = (store or TrackingStore.open(Project.find())).client
    if not (match := _VERSION_URI.fullmatch(uri)):
        raise ConsensumError(f"{uri} is not a model version. Write models:/NAME/NUMBER or models:/NAME@ALIAS.")
    try:
        if match["alias"]:
            return client.get_model_version_by_alias(match["name"], match["alias"])
        if match["version"] == "latest":
            return client.search_model_versions(f"name = '{match['name']}'", 1, ["version_number DESC"])[0]
        return client.get_model_version(match["name"], match["version"])
    except (mlflow.MlflowException, IndexError) as error:
        if is_transient(error):
            raise
        raise ConsensumError(f"There is no model {uri} in this store.") from error


def resolve_model_directory(uri: str, store: TrackingStore | None = None) -> Path:
    """Return the stored model behind an MLflow URI, the directory of an MLflow model, or a model directory."""
    directory = Path(uri)
    if not directory.exists():
        if ":/" not in uri:
            raise ConsensumError(f"There is no model directory {uri}. Give a directory, or a URI like models:/NAME/1.")
        directory = _download_model(store or TrackingStore.open(Project.find()), uri)
    if (directory / "MLmodel").exists():
        # Under `data`, or under `artifacts` in a model logged by release 0.1.0.
        return next(directory.glob("*/*/model.json"), directory / "model.json").parent
    return directory


def load_version_parameters(store: TrackingStore, version: Any) -> str:
    """Return the `params.yaml` with which `version` was registered."""
    artifact_path = f"params/{version.tags[CONTENT_TAG]}/params.yaml"
    with tempfile.TemporaryDirectory() as directory:
        return Path(store.client.download_artifacts(version.run_id, artifact_path, directory)).read_text("utf-8")


def _download_model(store: TrackingStore, uri: str) -> Path:
    try:
        with store.activate():  # MLflow resolves `models:/` through its global URI, whatever it is passed
            return Path(mlflow.artifacts.download_artifacts(uri))
    except (mlflow.MlflowException, OSError) as error:
        names = ", ".join(model.name for model in store.client.search_registered_models()) or "none"
        raise ConsensumError(f"Cannot load {uri}: {str(error).rstrip('.')}. Registered models: {names}.") from error


def _build_signature() -> Any:
    reviews_column = schema.ColSpec(schema.Array(schema.DataType.string), "reviews", required=False)
    text_columns = [schema.ColSpec("string", name, required=False) for name in ("id", "name", "item", "text")]
    return mlflow.models.ModelSignature(
        inputs=schema.Schema([reviews_column, *text_columns]),
        outputs=schema.Schema([schema.ColSpec("string", "item"), schema.ColSpec("string", "summary")]),
        params=schema.ParamSchema([schema.ParamSpec("focus", "string", ""), schema.ParamSpec("words", "long", 0)]),
    )

"""Registration of a project's models in MLflow."""

from pathlib import Path
from typing import Any

from consensum.pipeline.files import hash_directory, read_json
from consensum.pipeline.training_run import get_curve_path, hash_weights, start_training_run
from consensum.pipeline.workspace import Workspace
from consensum.tracking.registry import find_version, register_model
from consensum.tracking.runs import Run, find_finished_run


def get_training_run(workspace: Workspace, name: str, model_directory: Path) -> Run:
    """Return the run that trained the model. If the store has none, create one from the stored curve."""
    if run := find_finished_run(workspace.store, "training", hash_weights(model_directory)):
        return run
    curve_path = get_curve_path(workspace, name)
    with start_training_run(workspace, name) as training:
        assert training.run is not None
        if curve_path.exists():
            training.run.set_tag("restored", "true")
            for point in read_json(curve_path):
                training.log_point(point)
        training.finish(model_directory)
    return training.run


def register_system(workspace: Workspace, name: str, model_directory: Path) -> Any:
    """Return the version of `name` that has the files of `model_directory`, registering it if there is none."""
    run = get_training_run(workspace, name, model_directory)
    content = hash_directory(model_directory)
    if not find_version(workspace.store, name, content):
        register_model(run, name, model_directory, content)
    return find_version(workspace.store, name, content)

"""Logs to MLflow the outputs that DVC has and the store lacks, as after `dvc pull`. Nothing is trained."""

from consensum.pipeline.files import hash_files, read_json
from consensum.pipeline.publishing import get_training_run, register_system
from consensum.pipeline.stages import check, customize, evaluate, gate, methods, solvers
from consensum.pipeline.workspace import Workspace
from consensum.registry import COMPONENTS, TRAINABLES
from consensum.tracking.champion import find_champion
from consensum.tracking.runs import close_orphaned_runs, find_finished_run
from consensum.training.artifact import has_model

STAGES_BY_RUN_KIND = {
    "check": check,
    "evaluation": evaluate,
    "customization": customize,
    "coverage": solvers,
    "selection": methods,
}


def sync_tracking_store(workspace: Workspace) -> None:
    """Create the missing runs, model versions and champion."""
    store = workspace.store
    close_orphaned_runs(store)
    for name in TRAINABLES:
        if name in COMPONENTS and has_model(workspace.get_weights_directory(name)):
            get_training_run(workspace, name, workspace.get_weights_directory(name))
        elif name not in COMPONENTS and has_model(workspace.get_model_directory(name)):
            register_system(workspace, name, workspace.get_model_directory(name))
    for name in workspace.params.own_systems:
        if has_model(model_directory := workspace.get_model_directory(workspace.qualify_system(name))):
            get_training_run(workspace, name, model_directory)
    for kind, stage in STAGES_BY_RUN_KIND.items():
        results_path = workspace.get_report_path(stage.RESULTS_FILE)
        results = read_json(results_path) if results_path.exists() else None
        if results and not find_finished_run(store, kind, hash_files([results_path])):
            stage.log_results(workspace, results)
    if workspace.get_report_path(gate.RESULTS_FILE).exists() and not find_champion(store):
        gate.restore_champion(workspace)

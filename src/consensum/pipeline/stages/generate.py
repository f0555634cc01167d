"""Make a trained system self-contained, summarize the test items with it, and register it."""

import shutil
import time

from consensum.pipeline.inference import generate_summaries
from consensum.pipeline.publishing import get_training_run, register_system
from consensum.pipeline.workspace import Workspace, skip_stage
from consensum.registry import TRAINABLES
from consensum.training.artifact import has_model
from consensum.training.protocol import HasInferenceSettings


def run_stage(workspace: Workspace, name: str) -> None:
    """Write `models/NAME` and its test summaries."""
    weights_directory = workspace.get_weights_directory(name)
    model_directory = workspace.get_model_directory(name)
    if not has_model(weights_directory):
        return skip_stage(name, "it was not trained", model_directory, workspace.get_summaries_path(name))
    shutil.copytree(weights_directory, model_directory, copy_function=shutil.copyfile, dirs_exist_ok=True)
    system_class = TRAINABLES[name].load_class()
    if isinstance(system_class, HasInferenceSettings):
        config = workspace.params.build_config(name)
        system_class.save_inference_settings(model_directory, config, workspace.project.weights_directory)

    items = workspace.load_split("test")
    start_time = time.perf_counter()
    summaries = generate_summaries(workspace, model_directory, items)
    metrics = {
        "generation_seconds": time.perf_counter() - start_time,
        "items_with_notes": sum(bool(summary.notes) for summary in summaries),
    }
    workspace.write_summaries(name, summaries)
    register_system(workspace, name, model_directory)
    get_training_run(workspace, name, model_directory).log_metrics(metrics)

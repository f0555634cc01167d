"""Train a system from `systems/NAME.py`, and summarize the test items with it."""

from consensum.options import Options
from consensum.pipeline.training_run import start_training_run
from consensum.pipeline.workspace import Workspace
from consensum.summarizers.loading import run_summarizer
from consensum.summarizers.user_defined import UserDefinedSummarizer


def run_stage(workspace: Workspace, name: str) -> None:
    """Write `models/own/NAME` and its test summaries."""
    qualified_name = workspace.qualify_system(name)
    model_directory = workspace.get_model_directory(qualified_name)
    source_path = workspace.project.get_system_path(name)
    with start_training_run(workspace, name) as training:
        system = UserDefinedSummarizer.train(source_path, workspace.load_training_splits(), training.build_context())
        system.save(model_directory)
        training.finish(model_directory)
    workspace.write_summaries(qualified_name, run_summarizer(system, workspace.load_split("test"), Options()))

"""Functions for tests on finished projects."""

import json
import shutil

import mlflow

from tests.helpers import run_command

FUNCTION_SYSTEM = "def build(train, dev):\n    return lambda item: max(item.texts, key=len)\n"


def commit_all(project):
    run_command("git", "add", ".", cwd=project)
    run_command(
        "git", "-c", "user.name=test", "-c", "user.email=<>", "commit", "--allow-empty", "-m", "Run", cwd=project
    )


def copy_project(project, directory):
    """Return a copy that a test may change."""
    return shutil.copytree(project, directory / "project", symlinks=True, ignore=shutil.ignore_patterns("prefect"))


def open_client(project):
    return mlflow.MlflowClient(tracking_uri=f"sqlite:///{project}/mlruns/mlflow.db")


def search_runs(project, kind):
    client = open_client(project)
    experiment_id = client.get_experiment_by_name("consensum").experiment_id
    return client.search_runs([experiment_id], filter_string=f"tags.consensum.kind = '{kind}'")


def read_summaries(project, system):
    lines = (project / f"work/summaries/{system}.jsonl").read_text().splitlines()
    return [json.loads(line)["summary"] for line in lines]


def summarize_with_uri(project, uri):
    """Return the summaries of the sample's test items from a new process."""
    output = run_command("consensum", "summarize", "sample/test.jsonl", "--model", uri, "--format", "json", cwd=project)
    return [json.loads(line)["summary"] for line in output.splitlines() if line.startswith("{")]


def format_overrides(overrides):
    return [*("-S", f"{name}={value}") for name, value in overrides.items()]

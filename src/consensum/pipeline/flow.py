"""The Prefect flow: one task for each stage of DVC's graph."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy

from consensum.pipeline.files import read_json
from consensum.pipeline.runner import DvcRunner, TransientError
from consensum.pipeline.session import close_runs_on_failure, lock_project, sync_if_up_to_date
from consensum.project import Project
from consensum.reporting.comparison import format_gate_table

log = logging.getLogger(__name__)


def _should_retry(_task: Any, _run: Any, state: Any) -> bool:
    return isinstance(state.data, TransientError)


@task(persist_result=False, retries=2, retry_delay_seconds=[5, 30], retry_condition_fn=_should_retry)
def run_stage(runner: DvcRunner, stage: str) -> dict[str, object]:
    """Run `stage` if it is out of date, and publish the gate's decisions as an artifact."""
    log.info("== %s", stage)
    has_run = runner.reproduce_stage(stage)
    if has_run and stage == "gate" and (decisions := read_json(runner.project.reports_directory / "gate.json")):
        create_markdown_artifact(format_gate_table(decisions), key="gate", description="The gate's decisions")
    return {"stage": stage, "ran": has_run}


@flow(name="consensum-retrain")
def retrain(targets: Sequence[str] = ()) -> None:
    """Run `targets`, or all stages, of the project in the working directory. DVC's lock makes them sequential."""
    project = Project.open(Path.cwd())
    with lock_project(project):
        runner = DvcRunner(project)
        graph = runner.build_graph(targets)
        if sync_if_up_to_date(runner, list(graph)):
            return
        results: dict[str, object] = {}
        with close_runs_on_failure(project):
            for stage, dependencies in graph.items():
                upstream = [results[name] for name in dependencies]
                results[stage] = run_stage.with_options(name=stage)(runner, stage, wait_for=upstream)
        sync_if_up_to_date(runner, list(graph))  # outputs restored from DVC's cache were not logged


def serve(cron: str) -> None:
    """Serve the project's `retrain` flow on the schedule `cron`. A run that would overlap another is cancelled."""
    root = Project.open(Path.cwd()).root
    limit = ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW)
    flow.from_source(str(root), "flows/retrain.py:retrain").serve(root.name, cron=cron, global_limit=limit)

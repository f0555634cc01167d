"""The commands that work on a project."""

import logging
import os
import runpy
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import chdir
from datetime import datetime
from pathlib import Path

lazy from cronsim import CronSim, CronSimError

from consensum.errors import ConsensumError
from consensum.project import Project
from consensum.tracking.store import TrackingStore
lazy from consensum.pipeline.forkserver import start_forkserver
lazy from consensum.pipeline.parameters import load_parameters
lazy from consensum.pipeline.rebuild import recreate_project
lazy from consensum.pipeline.runner import DvcRunner
lazy from consensum.pipeline.scaffold import init_project
lazy from consensum.pipeline.scheduling import start_prefect_server
lazy from consensum.pipeline.session import lock_project, sync_if_up_to_date
lazy from consensum.tracking.champion import roll_back_champion

log = logging.getLogger(__name__)


def create_project(arguments: Namespace) -> None:
    """Create or upgrade a project."""
    init_project(arguments.directory)
    log.info("The project in %s is ready. There, try: consensum run -S data.source=YOUR_REVIEWS", arguments.directory)


def run_project(arguments: Namespace) -> None:
    """Run the pipeline of the project in the working directory."""
    _run_pipeline(Project.open(Path.cwd()), arguments.stages, arguments.overrides)


def serve_schedule(arguments: Namespace) -> None:
    """Serve the retraining flow on a cron schedule."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the Prefect server is stopped
    try:
        CronSim(arguments.cron, datetime.now())
    except CronSimError as error:
        raise ConsensumError(f'--cron {arguments.cron!r}: {error}. For 03:00 daily, write "0 3 * * *".') from error
    project = Project.open(Path.cwd())
    with lock_project(project):
        load_parameters(project)
    with start_prefect_server(project, arguments.port) as api_url:
        log.info("Prefect's API is at %s", api_url)
        runpy.run_path(str(project.root / "flows/schedule.py"))["serve"](arguments.cron)


def roll_back(arguments: Namespace) -> None:
    """Restore the previous champion."""
    version = roll_back_champion(TrackingStore.open(Project.find()))
    log.info("The champion is version %s again (%s).", version.version, version.tags["system"])


def rebuild_version(arguments: Namespace) -> None:
    """Train a registered version again in a new project."""
    project, model_directory = recreate_project(Project.find(), arguments.uri, arguments.directory)
    with chdir(project.root):  # the flow runs in the working directory's project
        _run_pipeline(project, [DvcRunner(project).find_producer(model_directory)])
    log.info("The model is in %s", model_directory)


def start_ui(arguments: Namespace) -> None:
    """Replace this process with MLflow's server on the project's store."""
    uri = TrackingStore.open(Project.find()).uri
    if uri.startswith("http"):
        print(f"The runs are on the server that MLFLOW_TRACKING_URI names. Open {uri}")
        return
    log.info("MLflow's UI will be at http://%s:%d", arguments.host, arguments.port)
    options = ["--backend-store-uri", uri, "--host", arguments.host, "--port", str(arguments.port), "--workers", "1"]
    os.environ.setdefault("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    os.execv(sys.executable, [sys.executable, "-m", "mlflow", "server", *options])


def _run_pipeline(project: Project, targets: Sequence[str], overrides: Sequence[str] = ()) -> None:
    with lock_project(project, overrides):
        runner = DvcRunner(project)
        stages = list(runner.build_graph(targets))
        if sync_if_up_to_date(runner, stages):
            log.info("Everything is up to date.")
        else:
            start_forkserver()
            os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
            runpy.run_path(str(project.root / "flows/retrain.py"))["retrain"](targets)
    if "compare" in stages:
        print((project.reports_directory / "comparison.md").read_text("utf-8"))
        log.info("To compare the runs in MLflow: consensum ui")

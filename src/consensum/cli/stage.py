"""The `stage` command, which each stage of `dvc.yaml` runs."""

import logging
import os
import signal
import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from consensum.errors import ConsensumError, suggest_name
from consensum.pipeline.fingerprints import list_stage_commands
from consensum.pipeline.workspace import Workspace
from consensum.project import Project
from consensum.tracking.store import is_transient

log = logging.getLogger(__name__)


def run_stage(arguments: Namespace) -> None:
    """Run a module of `pipeline.stages`. Exit with EX_TEMPFAIL if a retry may succeed."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the MLflow run is closed
    if arguments.name not in (commands := list_stage_commands()):
        raise ConsensumError(
            f"Unknown stage command {arguments.name!r}. {suggest_name(arguments.name, commands)} "
            "If an older release wrote dvc.yaml, run `consensum init .`."
        )
    workspace = Workspace.open(Project.open(Path.cwd()))
    stage = import_module(f"consensum.pipeline.stages.{arguments.name}")
    try:
        stage.run_stage(workspace, *arguments.components)
    except Exception as error:
        if not is_transient(error):
            raise
        log.error("consensum: a server could not be reached: %s", str(error)[:300])
        sys.exit(os.EX_TEMPFAIL)

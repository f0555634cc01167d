"""Runs stages in forks of a process that has imported the large libraries, which take longer than most stages.

This saves over a third of a run on the sample. DVC has no public hook for it, so its private `_run` is replaced, and
`pyproject.toml` bounds the version of DVC.
"""

import multiprocessing
import multiprocessing.forkserver
import os
import runpy
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dvc.stage.run
from dvc.stage.exceptions import StageCmdFailedError

# The start of each of our commands in dvc.yaml.
COMMAND_PREFIX = 'PATH="$DVC_ROOT/.consensum/bin:$DVC_ROOT/.venv/bin:$PATH" consensum '
PRELOADED_MODULES = [
    "mlflow",
    "mlflow.store.tracking.sqlalchemy_store",
    "torch._dynamo",
    "numba",
    "datasets",
    "evaluate",
]


class StageProcessError(StageCmdFailedError):
    """A forked stage exited with a non-zero `exit_code`."""

    def __init__(self, command: str, exit_code: int) -> None:
        super().__init__(command, exit_code)
        self.exit_code = exit_code


def start_forkserver() -> None:
    """Start importing the libraries in the background."""
    multiprocessing.set_forkserver_preload(PRELOADED_MODULES)
    multiprocessing.forkserver.ensure_running()


@contextmanager
def fork_stages() -> Iterator[None]:
    """Make DVC fork our commands. It still decides what runs, and passes a user's commands to the shell."""
    run_in_shell = dvc.stage.run._run

    def run_command(executable: Any, command: str, **options: Any) -> None:
        if command.startswith(COMMAND_PREFIX):
            _run_in_fork(shlex.split(command.removeprefix(COMMAND_PREFIX)), options["cwd"])
        else:
            run_in_shell(executable, command, **options)

    start_forkserver()
    dvc.stage.run._run = run_command
    try:
        yield
    finally:
        dvc.stage.run._run = run_in_shell


def _run_in_fork(arguments: list[str], working_directory: str) -> None:
    process = multiprocessing.get_context("forkserver").Process(target=_run_main, args=[arguments, working_directory])
    process.start()
    try:
        process.join()
    finally:
        process.terminate()
        process.join()
    if process.exitcode:
        raise StageProcessError(f"consensum {shlex.join(arguments)}", process.exitcode)


def _run_main(arguments: list[str], working_directory: str) -> None:
    os.chdir(working_directory)
    sys.argv[1:] = arguments
    runpy.run_module("consensum", run_name="__main__")

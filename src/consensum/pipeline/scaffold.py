"""Creation of a project from the installed package."""

import logging
import os
import shutil
import subprocess
from pathlib import Path

from consensum.errors import ConsensumError
from consensum.pipeline.installation import TEMPLATE_DIRECTORY, link_installation
from consensum.pipeline.upgrade import upgrade_project
from consensum.project import Project

log = logging.getLogger(__name__)

TEMPLATE_FILES = (
    "dvc.yaml",
    "params.yaml",
    "prefect.yaml",
    ".dvcignore",
    ".gitignore",
    ".dvc/config",
    ".dvc/.gitignore",
    ".github/workflows/retrain.yml",
    "flows/retrain.py",
    "flows/schedule.py",
    "mlruns/README.md",
    "rotten-tomatoes/download.json",
    "sample/README.md",
    "sample/ontology.csv",
    "sample/train.jsonl",
    "sample/dev.jsonl",
    "sample/test.jsonl",
)


def init_project(directory: Path) -> Project:
    """Create a project in `directory`, or upgrade the one there. No edited file is overwritten."""
    project = Project(directory.resolve())
    try:
        for name in TEMPLATE_FILES:
            path = project.root / name
            if not os.path.lexists(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(TEMPLATE_DIRECTORY / name, path)
        link_installation(project)
        for instruction in upgrade_project(project):
            log.warning("%s", instruction)
    except OSError as error:
        raise ConsensumError(f"Cannot create a project in {directory}: {error.strerror}.") from error
    if not (project.root / ".git").exists():
        _create_repository(project.root)
    return project


def _create_repository(root: Path) -> None:
    identity = [] if _run_git(root, "config", "user.email") else ["-c", "user.name=consensum", "-c", "user.email=<>"]
    commands = (["init"], ["add", *TEMPLATE_FILES], [*identity, "commit", "--message", "Start a consensum project"])
    if not all(_run_git(root, *arguments) for arguments in commands):
        raise ConsensumError(f"git could not create a repository in {root}. Run `git init` there to see the cause.")


def _run_git(root: Path, *arguments: str) -> bool:
    try:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False).returncode == 0
    except FileNotFoundError as error:
        raise ConsensumError("A project requires git, which was not found. Install it.") from error

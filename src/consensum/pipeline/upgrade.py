"""Upgrade of the files that an earlier release generated in a project."""

import hashlib
import logging
import re
from dataclasses import dataclass

from consensum.pipeline.files import write_text
from consensum.pipeline.installation import TEMPLATE_DIRECTORY
from consensum.project import Project

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OutdatedFile:
    """A generated file as an earlier release wrote it."""

    name: str
    sha256: str
    incompatible_pattern: str | None = None  # content that cannot work with this release
    instruction: str = ""  # for a user who has edited the file


OUTDATED_FILES = (
    OutdatedFile(
        "dvc.yaml",
        "cab785a76deaa5cfa7697bd2d71cba9c3ca9bee71baec320ee62e51ef894d89f",
        r"src/consensum/",
        "Its stages list source files that have moved. Copy your edits into {replacement}, where each stage lists "
        "one fingerprint in work/code instead, and replace dvc.yaml with that file.",
    ),
    OutdatedFile(
        "flows/retrain.py",
        "d7f17e787c4ad51a5f99e85e380d3a3d4f1603c351c6ad5e51f63bb0ffb6c767",
        r"\bconsensum\.(?:telemetry|pipeline|report)\b",
        "It imports internal modules that have moved. Replace it with {replacement}; to add steps, define a flow "
        "named retrain that calls consensum.flows.retrain.",
    ),
    OutdatedFile("flows/schedule.py", "5fce03ecc4be7d13d8ae1bee8476a881aa8419675562f5c2499e9491d94c3be3"),
)


def upgrade_project(project: Project) -> list[str]:
    """Replace outdated files that the user has not edited. Return an instruction for each that needs an edit."""
    instructions = []
    for outdated in OUTDATED_FILES:
        path = project.root / outdated.name
        if not path.is_file():
            continue
        content = path.read_text("utf-8", "replace")
        current_content = (TEMPLATE_DIRECTORY / outdated.name).read_text("utf-8")
        if hashlib.sha256(content.encode()).hexdigest() == outdated.sha256:
            write_text(path, current_content)
            log.info("Replaced %s, which an earlier release generated. Commit the change.", outdated.name)
        elif outdated.incompatible_pattern and re.search(outdated.incompatible_pattern, content):
            replacement_path = project.state_directory / "upgrade" / f"{path.name}.new"
            write_text(replacement_path, current_content)
            instruction = outdated.instruction.format(replacement=replacement_path.relative_to(project.root))
            instructions.append(f"{outdated.name} is from an earlier release, and has been edited. {instruction}")
    _remove_source_link(project)
    return instructions


def _remove_source_link(project: Project) -> None:
    """Remove the link through which release 0.1.0 listed its source files."""
    link = project.root / "src" / "consensum"
    if link.is_symlink():
        link.unlink()
        ignore_path = link.with_name(".gitignore")
        if ignore_path.is_file() and ignore_path.read_bytes() == b"/consensum\n/.gitignore\n":
            ignore_path.unlink()
        if not any(link.parent.iterdir()):
            link.parent.rmdir()

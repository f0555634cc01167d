"""The installed package, and the links through which a project finds it."""

import sysconfig
from pathlib import Path

from consensum.project import Project

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
# A wheel carries the checkout's project files in `template`.
TEMPLATE_DIRECTORY = (
    PACKAGE_DIRECTORY / "template" if (PACKAGE_DIRECTORY / "template").is_dir() else PACKAGE_DIRECTORY.parents[1]
)


def link_installation(project: Project) -> None:
    """Link `.consensum/package` to this package's code and `.consensum/bin` to its commands."""
    project.state_directory.mkdir(exist_ok=True)
    for name, target in (("package", PACKAGE_DIRECTORY), ("bin", Path(sysconfig.get_path("scripts")))):
        link = project.state_directory / name
        if link.resolve() != target.resolve():
            link.unlink(missing_ok=True)
            link.symlink_to(target)
    # DVC cannot make a link an output, so this file stands for both.
    marker_path = project.state_directory / "linked.txt"
    if not marker_path.exists():
        marker_path.write_text("The output of the stage `link`.\n", "utf-8")

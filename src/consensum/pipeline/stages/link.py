"""Link the project to this installation, which a fresh clone or a temporary workspace needs."""

from consensum.pipeline.installation import link_installation
from consensum.pipeline.workspace import Workspace


def run_stage(workspace: Workspace) -> None:
    """Create the links in `.consensum`."""
    link_installation(workspace.project)

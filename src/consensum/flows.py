"""The Prefect entry points that a project's `flows/` imports. Importing this module configures the process."""

import os
from pathlib import Path

from consensum.process import configure_process
from consensum.project import Project

configure_process()
if not os.environ.get("PREFECT_API_URL"):
    # A temporary server, with its database in the project.
    os.environ.setdefault("PREFECT_HOME", str(Project(Path.cwd()).state_directory / "prefect"))
    os.environ.setdefault("PREFECT_SERVER_ALLOW_EPHEMERAL_MODE", "true")
    os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "180")

from consensum.pipeline.flow import retrain, serve  # noqa: E402  (Prefect reads its settings on import)

__all__ = ["retrain", "serve"]

"""Write a hash of each stage's code, so that a code change reruns only the stages that it affects."""

from consensum.pipeline.files import hash_files, write_text
from consensum.pipeline.fingerprints import collect_stage_sources
from consensum.pipeline.workspace import Workspace


def run_stage(workspace: Workspace) -> None:
    """Write one file for each stage to `work/code`."""
    for name, paths in collect_stage_sources().items():
        write_text(workspace.project.work_directory / "code" / name, hash_files(sorted(paths)) + "\n")

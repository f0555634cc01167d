"""Decide which components run. Each has its own file, so that listing another system reruns no existing one."""

from consensum.pipeline.files import read_json, write_text
from consensum.pipeline.workspace import Workspace
from consensum.registry import COMPONENTS, METHODS, SUMMARIZERS, collect_requirements, is_standalone


def run_stage(workspace: Workspace) -> None:
    """Write to `work/plan` the reason to skip each component, or an empty line."""
    has_test_items = read_json(workspace.get_report_path("data.json"))["test"]["items"] > 0
    required = {*collect_requirements(system) for system in workspace.params.systems}
    for name in COMPONENTS | SUMMARIZERS:
        if name not in required and not is_standalone(name):
            reason = "no system that is listed in params.yaml needs it"
        elif name in METHODS and not has_test_items:
            reason = "there is no test item"
        else:
            reason = ""
        write_text(workspace.project.work_directory / "plan" / name, reason + "\n")

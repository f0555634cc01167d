"""Write one report of all comparisons."""

from consensum.pipeline.files import read_json, write_text
from consensum.pipeline.workspace import Workspace
from consensum.reporting.comparison import format_comparison_report

INPUT_REPORTS = ("scores-in-full", "customization", "sentiment-error", "solver-costs", "gate")


def run_stage(workspace: Workspace) -> None:
    """Write `reports/comparison.md`, and log it to the pipeline's MLflow run."""
    params = workspace.params
    results = [read_json(workspace.get_report_path(f"{name}.json")) for name in INPUT_REPORTS]
    report = format_comparison_report(params.data.source, params.evaluation.against, *results)
    write_text(workspace.get_report_path("comparison.md"), report)
    workspace.get_parent_run().log_text(report, "comparison.md")

"""Sentiment error by method and k: the coverage paper's Figure 6."""

from statistics import fmean
from typing import Any

from consensum.evaluation.selection_experiment import METHODS, compute_errors_by_method
from consensum.pipeline.analysis_file import read_analyses
from consensum.pipeline.files import write_json
from consensum.pipeline.workspace import Workspace, skip_stage
from consensum.reporting.figures import plot_line_panels

RESULTS_FILE = "sentiment-error-by-k.json"
MEASURES = ("sent_err", "sent_err_penalized")


def run_stage(workspace: Workspace) -> None:
    """Write both errors for each method and k, and their means over k."""
    means_path = workspace.get_report_path("sentiment-error.json")
    results_path = workspace.get_report_path(RESULTS_FILE)
    coverage = workspace.params.coverage
    errors = compute_errors_by_method(read_analyses(workspace), coverage.k, coverage.epsilon)
    if not errors:
        return skip_stage("methods", "no opinion on an aspect was found", means_path, results_path)
    points = [
        {"method": method, "k": k} | dict(zip(MEASURES, values, strict=True)) for (method, k), values in errors.items()
    ]
    write_json(means_path, {method: _compute_means(points, method) for method in METHODS})
    write_json(results_path, points)
    log_results(workspace, points)


def log_results(workspace: Workspace, points: Any) -> None:
    """Log the figure, and a run for each method, to MLflow."""
    rows = [point | {"measure": measure, "error": point[measure]} for measure in MEASURES for point in points]
    figure = plot_line_panels(rows, "k", "error", "method", "measure")
    workspace.get_parent_run().log_figure(figure, "figure-6-sentiment-error.png")
    for method in METHODS:
        params = {"method": method} | workspace.flatten_sections("coverage", "opinions")
        with workspace.track_run("selection", method, params, workspace.get_report_path(RESULTS_FILE)) as run:
            for point in points:
                if point["method"] == method:
                    run.log_metrics({measure: point[measure] for measure in MEASURES}, point["k"])
            run.log_metrics({f"mean_{measure}": mean for measure, mean in _compute_means(points, method).items()})


def _compute_means(points: Any, method: str) -> dict[str, float]:
    return {measure: fmean(point[measure] for point in points if point["method"] == method) for measure in MEASURES}

"""Time and cost by solver, unit and k: the coverage paper's Figures 4 and 5."""

from itertools import product
from statistics import fmean
from typing import Any

from consensum.coverage.solve import load_kernels
from consensum.options import SOLVERS, UNITS, Options
from consensum.pairs import collect_pairs, cover_item
from consensum.pipeline.analysis_file import read_analyses
from consensum.pipeline.files import write_json
from consensum.pipeline.workspace import Workspace, skip_stage
from consensum.reporting.figures import plot_line_panels

RESULTS_FILE = "solver-costs.json"
FIGURE_FILES = {"seconds": "figure-4-time.png", "cost": "figure-5-cost.png"}


def run_stage(workspace: Workspace) -> None:
    """Solve the largest items with every solver. Times go to MLflow only, so that the output is reproducible."""
    params = workspace.params
    max_reviews = params.solvers.max_reviews
    results_path = workspace.get_report_path(RESULTS_FILE)
    analyses = sorted(read_analyses(workspace), key=lambda analysis: -min(len(analysis.item.reviews), max_reviews))
    all_pairs = [collect_pairs(analysis, max_reviews) for analysis in analyses]
    items = [pairs for pairs in all_pairs if len(pairs.concepts)][: params.solvers.items]
    if not items:
        return skip_stage("solvers", "no opinion was found", results_path)
    points = []
    for solver in SOLVERS:
        load_kernels(solver)
        for unit, k in product(UNITS, params.coverage.k):
            options = Options(
                k=k, unit=unit, epsilon=params.coverage.epsilon, solver=solver, backend=params.solvers.backend
            )
            results = [cover_item(item, analyses[0].ontology, options) for item in items]
            points.append(
                {
                    "solver": solver,
                    "unit": unit,
                    "k": k,
                    "backends": sorted({result.backend for result in results if result.backend}),
                    "cost": fmean(result.cost for result in results),
                    "seconds": fmean(result.seconds for result in results),
                }
            )
    write_json(results_path, [{key: value for key, value in point.items() if key != "seconds"} for point in points])
    log_results(workspace, points)


def log_results(workspace: Workspace, points: Any) -> None:
    """Log the figures, and a run for each solver, to MLflow."""
    measures = [measure for measure in FIGURE_FILES if measure in points[0]]
    for measure in measures:
        figure = plot_line_panels(points, "k", measure, "solver", "unit", measure == "seconds")
        workspace.get_parent_run().log_figure(figure, FIGURE_FILES[measure])
    for solver in SOLVERS:
        params = {"solver": solver} | workspace.flatten_sections("coverage", "solvers")
        solver_points = [point for point in points if point["solver"] == solver]
        with workspace.track_run("coverage", solver, params, workspace.get_report_path(RESULTS_FILE)) as run:
            for k in workspace.params.coverage.k:
                k_points = [point for point in solver_points if point["k"] == k]
                run.log_metrics({f"{point['unit']}/{name}": point[name] for point in k_points for name in measures}, k)
            run.set_tag("backend", ", ".join(sorted({*point["backends"] for point in solver_points})) or "none")

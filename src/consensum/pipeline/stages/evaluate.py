"""Score every system on the test items, with one MLflow run for each."""

from typing import Any

from consensum.errors import ConsensumError, suggest_name
from consensum.pipeline.files import write_json
from consensum.pipeline.parameters import list_config_sections
from consensum.pipeline.workspace import Workspace, skip_stage
from consensum.registry import SUMMARIZERS
from consensum.reviews.item import filter_referenced
from consensum.reviews.outputs import read_system_outputs
lazy from consensum.evaluation.scoring import SIGNATURE, score_systems

RESULTS_FILE = "scores-in-full.json"
LOGGED_SAMPLE_COUNT = 20


def run_stage(workspace: Workspace) -> None:
    """Write the scores, with intervals and p-values in a second file."""
    params = workspace.params
    scores_path = workspace.get_report_path("scores.json")
    results_path = workspace.get_report_path(RESULTS_FILE)
    outputs = _load_outputs(workspace)
    items = filter_referenced(workspace.load_split("test"))
    if not (items and outputs):
        reason = "there is no summary of a test item that has a reference"
        return skip_stage("evaluate", reason, scores_path, results_path)
    baseline = params.evaluation.against
    if baseline not in (known_names := [*SUMMARIZERS, *outputs]):
        raise ConsensumError(f"evaluation.against: unknown system {baseline!r}. {suggest_name(baseline, known_names)}")
    against = baseline if baseline in outputs else None
    results = score_systems(items, outputs, against, params.seed, params.evaluation.judged_items)
    write_json(scores_path, {system: result["scores"] for system, result in results.items()})
    write_json(results_path, results)
    log_results(workspace, results)


def log_results(workspace: Workspace, results: Any) -> None:
    """Log each system's scores and sample summaries to MLflow."""
    items = filter_referenced(workspace.load_split("test"))
    outputs = _load_outputs(workspace)
    for system, result in results.items():
        sections = list_config_sections(system, with_inference=True)
        params = {"system": system} | workspace.flatten_sections("evaluation", *sections)
        metrics = result["scores"] | {f"p_value/{key}": value for key, value in result["p_values"].items()}
        for key, (low, high) in result["intervals"].items():
            metrics |= {f"low/{key}": low, f"high/{key}": high}
        samples = [
            f"{item.name}\n  summary:   {outputs[system][item.id]}\n  reference: {item.references[0]}\n"
            for item in items
            if item.id in outputs[system]
        ]
        with workspace.track_run("evaluation", system, params, workspace.get_report_path(RESULTS_FILE)) as run:
            run.set_tag("signature", SIGNATURE)
            run.log_metrics(metrics)
            run.log_text("\n".join(samples[:LOGGED_SAMPLE_COUNT]), "samples.txt")


def _load_outputs(workspace: Workspace) -> dict[str, dict[str, str]]:
    systems = [*SUMMARIZERS, *workspace.params.own_systems]
    outputs = {system: summaries for system in systems if (summaries := workspace.read_summaries(system))}
    if published_path := workspace.find_auxiliary_file("published_outputs"):
        outputs |= read_system_outputs(published_path)
    return outputs

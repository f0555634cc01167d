"""The paper's customization study, on test items with mixed reviews, judged by a model."""

from collections.abc import Mapping, Sequence
from typing import Any

from consensum.pipeline.files import write_json
from consensum.pipeline.workspace import Workspace, skip_stage
from consensum.reviews.item import Item
from consensum.training.artifact import has_model
lazy from consensum.evaluation.customization import select_mixed_items
lazy from consensum.evaluation.metrics.focus_judge import FOCUS_QUESTIONS, measure_focus_shares
lazy from consensum.summarizers.condense_abstract.study import generate_focus_variants
lazy from consensum.summarizers.condense_abstract.summarizer import CondenseAbstract

RESULTS_FILE = "customization.json"
SYSTEMS = ("condense-abstract", "condense-abstract-salient")
LOGGED_SAMPLE_COUNT = 20


def run_stage(workspace: Workspace) -> None:
    """Write the share of summaries that show each focus, without and with it."""
    params = workspace.params
    results_path = workspace.get_report_path(RESULTS_FILE)
    test_items = workspace.load_split("test")
    systems = [system for system in SYSTEMS if has_model(workspace.get_model_directory(system))]
    is_attentive = params.build_config(SYSTEMS[0]).abstract.pooling == "attentive"
    if not (params.customization.items and systems and test_items and is_attentive):
        reason = "it needs customization.items above 0, and a model with attentive pooling"
        return skip_stage("customize", reason, results_path)
    items = select_mixed_items(test_items, params.customization.items, params.seed)
    results = {}
    samples = {}
    for system in systems:
        model = CondenseAbstract.load(workspace.get_model_directory(system), params.device)
        variants = generate_focus_variants(model, items, list(FOCUS_QUESTIONS))
        for name, focused in ((f"{system}, query only", variants.query_only), (system, variants.with_selection)):
            if focused is not None:
                results[name] = {
                    focus: measure_focus_shares(focus, variants.general, focused[focus]) for focus in focused
                }
                samples[name] = _format_samples(items, {"general": variants.general} | focused)
    write_json(results_path, results)
    log_results(workspace, results, samples)


def log_results(workspace: Workspace, results: Any, samples: Mapping[str, str] = frozendict()) -> None:
    """Log each variant's shares to MLflow."""
    params = workspace.flatten_sections("customization", "focus")
    for name, shares_by_focus in results.items():
        with workspace.track_run("customization", name, params, workspace.get_report_path(RESULTS_FILE)) as run:
            run.set_tag("judged_by", "model")
            for focus, shares in shares_by_focus.items():
                run.log_metrics({f"{focus}/{condition}": share for condition, share in shares.items()})
            if name in samples:
                run.log_text(samples[name], "samples.txt")


def _format_samples(items: Sequence[Item], texts_by_focus: Mapping[str, Sequence[str]]) -> str:
    return "\n".join(
        f"{item.name} [{focus}]: {texts[index]}"
        for index, item in enumerate(items[:LOGGED_SAMPLE_COUNT])
        for focus, texts in texts_by_focus.items()
    )

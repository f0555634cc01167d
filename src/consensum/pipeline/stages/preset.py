"""Summarize the test items with untrained methods, and store each method with its settings."""

from statistics import fmean
from typing import Any

from consensum.options import Options
from consensum.pipeline.workspace import Workspace, skip_stage
from consensum.registry import SUMMARIZERS
from consensum.summarizers.preset import Preset
from consensum.text.budget import count_words
lazy from consensum.pipeline.analysis import build_analysis_options, create_analyzer

# Baselines of the Condense-Abstract paper, which ranks whole reviews.
REVIEW_RANKERS = ("lexrank", "opinosis")


def run_stage(workspace: Workspace, *methods: str) -> None:
    """Write `models/NAME` and the test summaries for each of `methods`."""
    params = workspace.params
    items = workspace.load_split("test")
    for method in methods:
        model_directory = workspace.get_model_directory(method)
        if reason := workspace.read_skip_reason(method):
            skip_stage(method, reason, model_directory, workspace.get_summaries_path(method))
            continue
        preset = Preset(
            method=method,
            options=_choose_options(workspace, method),
            seed=params.seed,
            word_budget=params.extracts.words,
        )
        summarizer, options = preset.resolve(Options())
        workspace.write_summaries(method, summarizer.summarize(items, options, create_analyzer(workspace, options)))
        preset.save(model_directory)


def _choose_options(workspace: Workspace, method: str) -> dict[str, Any]:
    if method in REVIEW_RANKERS:
        return {"unit": "reviews"}
    if "ontology" not in SUMMARIZERS[method].load_class().supported_options:
        return {}
    # ROUGE F1 depends on length, so the budget is the length of the references.
    lengths = [count_words(text) for item in workspace.load_split("dev") for text in item.references]
    words = max(workspace.params.extracts.words, round(fmean(lengths or [0])))
    return {"words": words, "epsilon": workspace.params.coverage.epsilon} | build_analysis_options(workspace)

"""The scores of several systems as a table."""

from collections.abc import Mapping
from typing import Any

TITLE_BY_METRIC = {
    "meteor": "METEOR",
    "rougeSU4": "SU4",
    "paper_rouge1": "R-1",
    "paper_rouge2": "R-2",
    "paper_rougeL": "R-L",
    "blind_rouge1": "blind R-1",
    "blind_rouge2": "blind R-2",
    "blind_rougeL": "blind R-L",
    "lift_rouge1": "lift R-1",
    "lift_rouge2": "lift R-2",
    "lift_rougeL": "lift R-L",
    "specificity": "Specificity",
    "support": "Supported %",
    "verdict": "Verdict %",
    "words": "Words",
    "distinct": "Distinct %",
    "repeated": "Repeats %",
}
DESCRIPTIVE_METRICS = ("words", "distinct", "repeated")  # shown without an interval or a test
SIGNIFICANCE_LEVEL = 0.05


def build_score_table(
    results: Mapping[str, Mapping[str, Any]], with_intervals: bool = True
) -> tuple[list[str], list[list[str]]]:
    """Return the header and rows for the result of `score_systems`.

    With `with_intervals`, a score is followed by half the width of its 95% interval. An asterisk marks a p-value below
    `SIGNIFICANCE_LEVEL`.
    """
    # METEOR always has a column, which tells the user to install Java if the scores are missing.
    available_metrics = {"meteor", *(metric for result in results.values() for metric in result["scores"])}
    metrics = [metric for metric in TITLE_BY_METRIC if metric in available_metrics]
    header = ["System", "Items", *(TITLE_BY_METRIC[metric] for metric in metrics)]
    rows = [
        [system, str(result["items"]), *(_format_score(result, metric, with_intervals) for metric in metrics)]
        for system, result in results.items()
    ]
    return header, rows


def _format_score(result: Mapping[str, Any], metric: str, with_interval: bool) -> str:
    if metric not in result["scores"]:
        return "needs Java" if metric == "meteor" else "n/a"
    score = result["scores"][metric]
    if metric in DESCRIPTIVE_METRICS:
        return f"{score:.0f}"
    text = f"{score:.2f}"
    if with_interval:
        lower_bound, upper_bound = result["intervals"][metric]
        text += f" ±{(upper_bound - lower_bound) / 2:.1f}"
    if result["p_values"].get(metric, 1) < SIGNIFICANCE_LEVEL:
        text += "*"
    return text

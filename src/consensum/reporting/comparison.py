"""The results of a pipeline run as one Markdown report."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from consensum.reporting.markdown import escape_markdown, format_markdown_table
from consensum.reporting.scores import SIGNIFICANCE_LEVEL, build_score_table

type ResultsByName = Mapping[str, Mapping[str, Any]]


def format_comparison_report(
    source: str,
    against: str,
    scores: ResultsByName,
    customization: ResultsByName,
    errors: ResultsByName,
    costs: Sequence[Mapping[str, Any]],
    gate: ResultsByName,
) -> str:
    """Return a report on the data `source`, with a section for each result that is not empty.

    `scores` is the result of `score_systems`, tested against the system `against`. `customization` has the focus
    shares by system and focus, `errors` the sentiment errors by method, `costs` a record for each solver, unit and
    k, and `gate` the result of each challenger.
    """
    blocks = [f"# Comparison on {escape_markdown(source)}"]
    if source == "sample":
        blocks.append("The sample is synthetic. These scores show that the pipeline works, and nothing more.")
    if scores:
        blocks.append("## Summaries of the test items")
        blocks.append(format_markdown_table(*build_score_table(scores)))
        blocks.append(
            f"± is half of the 95% interval; \\* marks p < {SIGNIFICANCE_LEVEL} in a paired test "
            f"against {escape_markdown(against)}."
        )
    if customization:
        blocks.append("## Summaries that show a focus, without and with it (%, model-judged)")
        blocks.append(_format_customization_table(customization))
    if errors:
        blocks += ["## Sentiment error, mean over k", _format_error_table(errors)]
    if costs:
        blocks += ["## Coverage cost, mean over k", _format_cost_table(costs)]
    if gate:
        blocks += ["## The gate, on dev", format_gate_table(gate)]
    return "\n\n".join(blocks) + "\n"


def format_gate_table(decisions: ResultsByName) -> str:
    """Return a Markdown table with each challenger's decision and statistics."""
    columns = list(dict.fromkeys(column for result in decisions.values() for column in result))
    rows = [[system, *(result.get(column, "") for column in columns)] for system, result in decisions.items()]
    return format_markdown_table(["system", *columns], rows)


def _format_customization_table(customization: ResultsByName) -> str:
    focuses = list(next(iter(customization.values())))
    rows = [
        [system, *(f"{shares['without']:.0f} → {shares['with']:.0f}" for shares in shares_by_focus.values())]
        for system, shares_by_focus in customization.items()
    ]
    return format_markdown_table(["System", *focuses], rows)


def _format_error_table(errors: ResultsByName) -> str:
    rows = [[method, *(f"{error:.3f}" for error in result.values())] for method, result in errors.items()]
    return format_markdown_table(["Method", "sent-err", "penalized"], rows)


def _format_cost_table(records: Sequence[Mapping[str, Any]]) -> str:
    def compute_mean_cost(solver: str, unit: str) -> float:
        return fmean(record["cost"] for record in records if record["solver"] == solver and record["unit"] == unit)

    solvers = dict.fromkeys(record["solver"] for record in records)
    units = dict.fromkeys(record["unit"] for record in records)
    rows = [[solver, *(f"{compute_mean_cost(solver, unit):.2f}" for unit in units)] for solver in solvers]
    return format_markdown_table(["Solver", *units], rows)

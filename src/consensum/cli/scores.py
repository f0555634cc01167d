"""The `evaluate` command."""

from argparse import Namespace
from typing import Any

from consensum.cli.output import write_result
from consensum.reporting.render import format_json_lines, render_table
from consensum.reporting.scores import build_score_table
from consensum.reviews.load import load_items
from consensum.reviews.outputs import read_system_outputs
lazy from consensum.evaluation.scoring import SIGNATURE, score_systems

ROUGE_VIEWS = ("paper", "blind", "lift")


@write_result
def evaluate_summaries(arguments: Namespace) -> str:
    """Score each system in a file of summaries."""
    corpus = load_items(arguments.file)
    outputs = read_system_outputs(arguments.summaries, arguments.field or ())
    results = score_systems(corpus, outputs, arguments.against, judged_item_count=arguments.judge)
    if arguments.format == "json":
        return format_json_lines(_build_record(system, result) for system, result in results.items())
    header, rows = build_score_table(results, with_intervals=arguments.format != "csv")
    return render_table(header, rows, arguments.format)


def _build_record(system: str, result: dict[str, Any]) -> dict[str, Any]:
    scores = result["scores"]
    return {
        "system": system,
        "items": result["items"],
        **{view: [value for key, value in scores.items() if key.startswith(view)] for view in ROUGE_VIEWS},
        "meteor": None,
        **{key: value for key, value in scores.items() if not key.startswith(ROUGE_VIEWS)},
        "intervals": result["intervals"],
        "p_values": result["p_values"],
        "signature": SIGNATURE,
    }

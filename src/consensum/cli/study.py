"""The commands for a human study of a project's systems."""

import random
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from consensum.cli.output import write_result
from consensum.errors import ConsensumError
from consensum.evaluation.human_study import ANSWER_COLUMNS, HEADER, LETTERS, make_sheet, score_sheets
from consensum.pipeline.files import read_json, write_json
from consensum.pipeline.workspace import Workspace
from consensum.project import Project
from consensum.reporting.render import render_table
from consensum.reviews.formats.reader import read_table
from consensum.reviews.item import filter_referenced
from consensum.reviews.table import normalize_column_name
from consensum.text.spreadsheet import format_csv

SIGNIFICANCE = 0.05
REQUIRED_COLUMNS = ("comparison", *ANSWER_COLUMNS)


@write_result
def write_sheet(arguments: Namespace) -> str:
    """Return a blinded sheet for one rater, and add its comparisons to the key file."""
    workspace = Workspace.open(Project.open(Path.cwd()))
    outputs = {name: _load_outputs(workspace, name) for name in arguments.systems}
    if len(outputs) < len(LETTERS) or arguments.items < 1:
        raise ConsensumError("A sheet needs at least three different systems and one item.")
    items = [item for item in workspace.load_split("test") if all(item.id in texts for texts in outputs.values())]
    sampled_items = random.Random(workspace.params.seed).sample(items, min(arguments.items, len(items)))
    rows, key = make_sheet({item.id: item.name for item in sampled_items}, outputs, arguments.rater)
    existing_key = read_json(arguments.key) if arguments.key.exists() else {}
    write_json(arguments.key, existing_key | key)
    return format_csv(HEADER, rows)


@write_result
def score_study(arguments: Namespace) -> str:
    """Score filled sheets, and log the scores to MLflow."""
    if not arguments.key.exists():
        raise ConsensumError(f"{arguments.key} was not found. Pass the key that study-sheet wrote with --key.")
    workspace = Workspace.open(Project.open(Path.cwd()))
    answers = [*_read_answers(path) for path in arguments.sheets]
    rows = []
    with workspace.track_run("study", "best-worst", {"sheets": len(arguments.sheets)}) as run:
        for criterion, result in score_sheets(answers, read_json(arguments.key)).items():
            scores = result["scores"]
            p_values = result["p_values"]
            run.log_metrics({f"{criterion}/{system}": score for system, score in scores.items()})
            run.log_metrics({f"tukey_p/{criterion}/{' vs '.join(pair)}": value for pair, value in p_values.items()})
            for system, score in scores.items():
                rows.append((criterion, system, round(score, 3), ", ".join(_list_different_systems(system, p_values))))
    return render_table(("criterion", "system", "score", "differs_from"), rows, arguments.format)


def _load_outputs(workspace: Workspace, system: str) -> dict[str, str]:
    if system == "reference":
        return {item.id: item.references[0] for item in filter_referenced(workspace.load_split("test"))}
    if outputs := workspace.read_summaries(system):
        return outputs
    raise ConsensumError(f"There are no summaries by {system!r}. List it in params.yaml, and run `consensum run`.")


def _read_answers(path: Path) -> list[dict[str, str]]:
    normalized_names = set(map(normalize_column_name, REQUIRED_COLUMNS))
    table = read_table(path, lambda name: normalize_column_name(name) in normalized_names)
    columns = [table.get_strings(column) for name in REQUIRED_COLUMNS if (column := table.find_column(name))]
    if len(columns) < len(REQUIRED_COLUMNS):
        raise ConsensumError(f"{path} needs the columns {', '.join(REQUIRED_COLUMNS)}.")
    return [dict(zip(REQUIRED_COLUMNS, row, strict=True)) for row in zip(*columns, strict=True)]


def _list_different_systems(system: str, p_values: Mapping[tuple[str, str], float]) -> list[str]:
    pairs = [pair for pair, p_value in p_values.items() if system in pair and p_value < SIGNIFICANCE]
    return [other for pair in pairs for other in pair if other != system]

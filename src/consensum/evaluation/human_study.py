"""Best-worst scaling (Louviere, Flynn and Marley): blinded sheets for raters, and their scores."""

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

lazy from scipy import stats

from consensum.errors import ConsensumError

CRITERIA = ("informativeness", "correctness", "grammaticality")
LETTERS = ("A", "B", "C")
ANSWER_COLUMNS = [f"{rank}_{criterion}" for criterion in CRITERIA for rank in ("best", "worst")]
HEADER = ("comparison", "item", *LETTERS, *ANSWER_COLUMNS)

type VotesBySystem = dict[str, list[float]]


class Sheet(NamedTuple):
    """One rater's rows, in the columns of `HEADER`, and the systems behind `LETTERS` for each comparison id."""

    rows: list[Sequence[str]]
    key: dict[str, list[str]]


def make_sheet(item_names: Mapping[str, str], systems: Mapping[str, Mapping[str, str]], rater: int) -> Sheet:
    """Return a sheet with a row for each item and triple of systems, shuffled with the seed `rater`.

    `item_names` and each system's summaries are keyed by item id.
    """
    rng = random.Random(rater)
    sheet = Sheet(rows=[], key={})
    blank_answers = [""] * len(ANSWER_COLUMNS)
    for item_id, item_name in item_names.items():
        for triple in combinations(sorted(systems), len(LETTERS)):
            system_order = rng.sample(triple, len(triple))
            comparison_id = _make_comparison_id(rater, item_id, system_order)
            summaries = [systems[system][item_id] for system in system_order]
            sheet.key[comparison_id] = system_order
            sheet.rows.append((comparison_id, item_name, *summaries, *blank_answers))
    rng.shuffle(sheet.rows)
    return sheet


def score_sheets(rows: Iterable[Mapping[str, str]], key: Mapping[str, list[str]]) -> dict[str, dict[str, Any]]:
    """Return "scores" by system and Tukey HSD "p_values" by pair of systems, for each criterion and "overall".

    A score is the share of comparisons in which the system is best, minus the share in which it is worst.
    """
    votes: dict[str, VotesBySystem] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        comparison_id = row["comparison"]
        if comparison_id not in key:
            raise ConsensumError(
                f"The comparison {comparison_id!r} is not in the key. Pass the key that was written with these sheets."
            )
        row_votes = defaultdict(list)
        for criterion in CRITERIA:
            for system, vote in _parse_votes(row, criterion, key[comparison_id]):
                row_votes[system].append(vote)
                votes[criterion][system].append(vote)
        # The answers in one row are not independent, so they count as one observation.
        for system, system_votes in row_votes.items():
            votes["overall"][system].append(fmean(system_votes))
    if not votes:
        raise ConsensumError("The sheets hold no answers. Put A, B or C in the best and worst columns.")
    return {criterion: _compare_systems(criterion_votes) for criterion, criterion_votes in votes.items()}


def _make_comparison_id(rater: int, item_id: str, system_order: list[str]) -> str:
    digest = hashlib.sha256(json.dumps([rater, item_id, system_order]).encode()).hexdigest()
    return f"c{digest[:10]}"  # the letter keeps a spreadsheet from parsing the id as a number


def _parse_votes(row: Mapping[str, str], criterion: str, system_order: list[str]) -> list[tuple[str, int]]:
    """Return each system with its vote: 1 for best, -1 for worst, or 0. An unanswered criterion has no votes."""
    best = row[f"best_{criterion}"].upper()
    worst = row[f"worst_{criterion}"].upper()
    if not best and not worst:
        return []
    if best == worst or best not in LETTERS or worst not in LETTERS:
        raise ConsensumError(
            f"Comparison {row['comparison']}, {criterion}: best and worst must be two of A, B and C, "
            f"got {best!r} and {worst!r}."
        )
    vote_by_letter = {best: 1, worst: -1}
    return [(system, vote_by_letter.get(letter, 0)) for letter, system in zip(LETTERS, system_order, strict=True)]


def _compare_systems(votes: VotesBySystem) -> dict[str, Any]:
    systems = sorted(votes)
    samples = [votes[system] for system in systems]
    p_values = {}
    # Tukey's test needs two observations of each system and a nonzero pooled variance.
    if all(len(sample) > 1 for sample in samples) and any(len(set(sample)) > 1 for sample in samples):
        p_value_matrix = stats.tukey_hsd(*samples).pvalue
        for first, second in combinations(range(len(systems)), 2):
            p_values[systems[first], systems[second]] = float(p_value_matrix[first, second])
    return {"scores": {system: fmean(votes[system]) for system in systems}, "p_values": p_values}

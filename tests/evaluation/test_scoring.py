import json
import sys

import pytest

from consensum.errors import ConsensumError
from consensum.evaluation import scoring
from consensum.reporting.scores import build_score_table
from tests.helpers import PROJECT_ROOT, load_sample, run_command

ITEMS = load_sample("dev")
REFERENCES = {item.id: item.references[0] for item in ITEMS}


@pytest.fixture(autouse=True)
def disable_java(monkeypatch):
    monkeypatch.setattr(scoring, "has_java", lambda: False)


def test_template_has_zero_lift_and_scores_are_deterministic():
    systems = {
        "template": {item.id: f"{item.name} wins praise for its sound." for item in ITEMS},
        "reference": REFERENCES,
    }
    results = scoring.score_systems(ITEMS, systems, against="template")
    assert results == scoring.score_systems(ITEMS, systems, against="template")
    for metric in ("lift_rouge1", "specificity"):
        assert results["template"]["scores"][metric] == 0 < results["reference"]["scores"][metric]
    assert results["reference"]["p_values"]["lift_rouge1"] < 0.01
    header, rows = build_score_table(results)
    assert rows[0][header.index("METEOR")] == "needs Java"


def test_p_values_pair_only_shared_items():
    partial_summaries = {item.id: f"A {item.name}." for item in ITEMS[5:9]}
    systems = {"full": REFERENCES | partial_summaries, "partial": partial_summaries}
    results = scoring.score_systems(ITEMS, systems, against="partial")
    assert results["partial"]["items"] == 4
    assert results["full"]["p_values"]["paper_rouge1"] == 1


def test_unknown_baseline_and_unmatched_ids_are_errors():
    with pytest.raises(ConsensumError, match="Did you mean 'reference'"):
        scoring.score_systems(ITEMS, {"reference": REFERENCES}, against="referenc")
    with pytest.raises(ConsensumError, match="No item of 'other' has a reference"):
        scoring.score_systems(ITEMS, {"other": {"unknown-id": "Good."}})


def test_scores_equal_reference_script(data_directory, run_cli):
    paths = (data_directory / "movies/test.jsonl.gz", data_directory / "movies/published_outputs.jsonl")
    actual = json.loads(run_cli("evaluate", *paths, "--field", "plansum", "--format", "json"))
    script_path = data_directory.parent / "score_summaries.py"
    expected = json.loads(run_command(sys.executable, script_path, *paths, "plansum", cwd=PROJECT_ROOT))
    for view in ("paper", "blind", "lift"):
        assert actual[view] == pytest.approx(expected[view], abs=0.0101)

import csv
import json

import pytest

from consensum.errors import ConsensumError
from consensum.ontology.files import load_ontology
from consensum.options import Options
from consensum.pairs import cover_item, cover_items, read_pairs
from tests.helpers import PROJECT_ROOT

ONTOLOGY_PATH = PROJECT_ROOT / "sample/ontology.csv"
HEADER = "item,review,sentence,concept,sentiment\n"


@pytest.fixture
def ontology():
    return load_ontology(ONTOLOGY_PATH)


@pytest.fixture
def cover_earphones(data_directory, run_cli):
    """Run `consensum cover` on one of the earphone files, and return its JSON result."""

    def run_cover(file_name, *options):
        directory = data_directory / "coverage"
        ontology_path = directory / "earphones_ontology.csv"
        output = run_cli("cover", directory / file_name, "--ontology", ontology_path, "--format", "json", *options)
        return json.loads(output)

    return run_cover


def test_cover_reads_spreadsheet_export(run_cli, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("\ufeffPairs\n\nItem;Review;Sentence;Concept;Sentiment\nA;1;01;Bass;0,5\nA;2;1;app;-1\n")
    result = json.loads(run_cli("cover", path, "--ontology", ONTOLOGY_PATH, "-k", 1, "--format", "json"))
    assert result["chosen"] == ["01"]
    assert result["cost"] == 1


def test_cover_reproduces_earphone_optima(data_directory, cover_earphones):
    cases = list(csv.DictReader((data_directory / "coverage/earphones_optima.csv").read_text().splitlines()))
    assert len(cases) >= 11
    for case in cases:
        is_slow_to_prove = (case["file"], case["unit"]) == ("earphones_1000.csv", "reviews")  # takes minutes
        for solver in ("auto",) if is_slow_to_prove else ("auto", "exact"):
            result = cover_earphones(case["file"], "--unit", case["unit"], "--solver", solver)
            assert result["lower_bound"] <= result["cost"] == int(case["optimum"])
            assert len(result["chosen"]) == 10
            assert result["proved"] or solver == "auto"


def test_cover_returns_incumbent_and_bound_at_time_limit(cover_earphones):
    result = cover_earphones("earphones_5000.csv", "--unit", "reviews", "--solver", "exact", "--time-limit", 0.01)
    assert result["lower_bound"] < result["cost"]
    assert not result["proved"]
    assert len(result["chosen"]) == 10


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("reviews", [["r1"], ["r2"]]),
        ("sentences", [["s1"], ["s2"]]),
        ("pairs", [[["bass", 0.5]], [["app", -1.0]]]),
    ],
)
def test_cover_items_groups_rows_and_labels_units(ontology, tmp_path, unit, expected):
    path = tmp_path / "pairs.csv"
    path.write_text(HEADER + "B,r1,s1,bass,0.5\nA,r2,s2,app,-1\nB,r3,s3,app,1\n")
    results = cover_items(read_pairs(path, ontology), ontology, Options(k=1, unit=unit))
    assert [result.item for result in results] == ["B", "A"]
    assert [result.chosen for result in results] == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,review,sentence,concept\nA,1,1,bass\n", "no column 'sentiment'"),
        (HEADER, "no pairs"),
        (HEADER + "A,1,1,bass,1\nA,,2,bass,1\n", "Pair 2 .* column 'review'"),
        (HEADER + "A,1,1,batery,1\n", "Did you mean 'battery'"),
    ],
)
def test_read_pairs_rejects_invalid_table(ontology, tmp_path, content, message):
    path = tmp_path / "pairs.csv"
    path.write_text(content)
    with pytest.raises(ConsensumError, match=message):
        read_pairs(path, ontology)


def test_cover_item_rejects_automatic_epsilon(ontology, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text(HEADER + "A,1,1,bass,1\n")
    (pairs,) = read_pairs(path, ontology)
    with pytest.raises(ConsensumError, match="epsilon='auto'"):
        cover_item(pairs, ontology, Options(epsilon="auto"))

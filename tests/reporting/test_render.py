import csv
import io
import json

import pytest

from consensum.reporting.render import render_summaries, render_table
from consensum.results import Aspect, Evidence, Summary, Verdict
from tests.reporting.inputs import MARKUP_REVIEWS, ONTOLOGY_PATH

SUMMARY = Summary(
    item="a",
    name="Speaker",
    reviews=4,
    summary="It sounds good. It dies early.",
    evidence=(
        Evidence(review="1", text="Rich bass.", supporters=3, concept="bass", sentiment=0.8, claim="It sounds good."),
        Evidence(review="2", text="Dead by noon.", supporters=1, sentiment=-0.15, claim="It dies early."),
    ),
    aspects=(
        Aspect(concept="sound", parent="gadget", reviews=3, positive=3, negative=0, sentiment=0.7),
        Aspect(concept="bass", parent="sound", reviews=2, positive=2, negative=0, sentiment=0.8),
    ),
    verdict=Verdict(positive=3, mixed=0, negative=1, basis="text"),
    notes=("Few reviews.",),
)
EXPECTED_SUMMARIES = {
    "text": """\
Speaker
Mostly positive. 4 reviews: 75% positive, 0% mixed, 25% negative, by their text.

  It sounds good. It dies early.

  For: It sounds good.
  + "Rich bass."
       bass: 3 reviews agree (quoted: review 1)
  For: It dies early.
    "Dead by noon."
       1 review (quoted: review 2)

  Aspect  Reviews      For  Against
  sound         3        3        0
    bass        2        2        0
  Note: Few reviews.
""",
    "csv": """\
item,kind,text,review,concept,parent,reviews,positive,negative,sentiment,claim
a,summary,It sounds good. It dies early.,,,,4,3,1,,
a,quote,Rich bass.,1,bass,,3,,,0.8,It sounds good.
a,quote,Dead by noon.,2,,,1,,,-0.15,It dies early.
a,aspect,,,sound,gadget,3,3,0,0.7,
a,aspect,,,bass,sound,2,2,0,0.8,
""",
}
EXPECTED_TABLES = {
    "text": "name  ids\na|b   [1]\nc\n",
    "md": "| name | ids |\n| --- | --- |\n| a\\|b | \\[1\\] |\n| c |  |\n",
    "csv": "name,ids\na|b,[1]\nc,\n",
    "json": '{"name": "a|b", "ids": [1]}\n{"name": "c", "ids": null}\n',
}


@pytest.fixture
def input_arguments(tmp_path):
    path = tmp_path / "reviews.jsonl"
    path.write_text("".join(json.dumps({"item": "=A", "text": text}) + "\n" for text in MARKUP_REVIEWS))
    return path, "--ontology", ONTOLOGY_PATH


@pytest.mark.parametrize("output_format", EXPECTED_SUMMARIES)
def test_render_summaries_matches_expected_layout(output_format):
    assert render_summaries([SUMMARY], items=[], output_format=output_format) == EXPECTED_SUMMARIES[output_format]


@pytest.mark.parametrize("output_format", EXPECTED_TABLES)
def test_render_table_formats_lists_and_missing_cells(output_format):
    table = render_table(header=["name", "ids"], rows=[["a|b", [1]], ["c", None]], output_format=output_format)
    assert table == EXPECTED_TABLES[output_format]


@pytest.mark.parametrize("command", ["summarize", "opinions"])
@pytest.mark.parametrize("output_format", ["text", "md", "csv", "json", "html"])
def test_each_output_reports_columns_scale_and_excluded_rows(run_cli, tmp_path, command, output_format):
    (tmp_path / "reviews.csv").write_text("Kommentar,Sterne\nThe sound is great.,9/10\nN/A,\n")
    output = run_cli(command, tmp_path / "reviews.csv", "--format", output_format)
    exclusion = '"no_answer": 1' if output_format == "json" else "1 with no answer"
    assert [fragment for fragment in ("Kommentar", "Sterne", "1-10", exclusion) if fragment not in output] == []


def test_text_output_escapes_control_characters(run_cli, input_arguments):
    assert "\\x1b[31m" in run_cli("summarize", *input_arguments, "--format", "text")


def test_markdown_output_escapes_markup(run_cli, input_arguments):
    markdown = run_cli("summarize", *input_arguments, "--format", "md")
    assert "\\<img" in markdown
    assert "[a](b)" not in markdown


@pytest.mark.parametrize("command", ["summarize", "opinions"])
def test_csv_output_escapes_formulas(run_cli, input_arguments, tmp_path, command):
    output_path = tmp_path / "output.csv"
    run_cli(command, *input_arguments, "--format", "csv", "-o", output_path)
    cells = [*row for row in csv.reader(io.StringIO(output_path.read_text()))]
    assert "'=A" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_cover_reads_csv_output_of_opinions(run_cli, input_arguments, tmp_path):
    pairs_path = tmp_path / "pairs.csv"
    run_cli("opinions", *input_arguments, "--format", "csv", "-o", pairs_path)
    result = json.loads(run_cli("cover", pairs_path, "--ontology", ONTOLOGY_PATH, "--format", "json"))
    assert (result["item"], result["cost"]) == ("=A", 0)

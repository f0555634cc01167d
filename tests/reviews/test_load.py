import gzip
import io
import json
from urllib.parse import quote

import pandas
import polars
import pytest
import xlsxwriter

from consensum.errors import ConsensumError
from consensum.reviews.item import Item, Review
from consensum.reviews.load import load_items
from tests.reviews.helpers import build_csv

HEADER = ["review_id", "item", "rating", "text"]
ROWS = [
    ["007", "A", "4.5", 'Très "bien", really; good'],
    ["008", "A", "1", "0.50"],
    ["009", "B", "3", "null\ntwo lines"],
]
TABLE = [HEADER, *ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED_ITEMS = [
    Item(
        id="A",
        name="A",
        reviews=(
            Review(id="007", text='Très "bien", really; good', rating=4.5, scaled_rating=0.75),
            Review(id="008", text="0.50", rating=1, scaled_rating=-1),
        ),
    ),
    Item(id="B", name="B", reviews=(Review(id="009", text="null\ntwo lines", rating=3, scaled_rating=0),)),
]


def build_workbook():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as workbook:
        sheet = workbook.add_worksheet()
        for row_index, row in enumerate([["Export"], [], HEADER, *ROWS]):
            sheet.write_row(row_index, 0, row)
    return buffer.getvalue()


def build_parquet():
    buffer = io.BytesIO()
    polars.DataFrame(RECORDS).write_parquet(buffer)
    return buffer.getvalue()


CONTENT_BY_FILE_NAME = {
    "plain.csv": build_csv(TABLE).encode(),
    "semicolons.csv": build_csv(TABLE, delimiter=";").replace("4.5", "4,5").encode(),
    "tabs.tsv": build_csv(TABLE, delimiter="\t").encode(),
    "tabs.txt": build_csv(TABLE, delimiter="\t").encode("utf-16"),
    "bom.CSV": build_csv(TABLE).encode("utf-8-sig"),
    "windows.csv": build_csv(TABLE).replace("\n", "\r\n").encode("cp1252"),
    "separator-hint.csv": ("sep=;\n" + build_csv(TABLE, delimiter=";")).encode(),
    "title-row.csv": ("Customer reviews, 2026\n\n" + build_csv(TABLE)).encode(),
    "blank-rows.csv": build_csv([HEADER, [], ROWS[0], [""] * 4, *ROWS[1:], []]).encode(),
    "upper-case.csv": build_csv([["Review ID", "ITEM", " Rating", "Text "], *ROWS]).encode(),
    "stars.csv": build_csv(TABLE).replace("4.5", "4.5 out of 5 stars").encode(),
    "line-breaks.csv": build_csv(TABLE).replace("null\n", "null<br />").encode(),
    "compressed.csv.gz": gzip.compress(build_csv(TABLE).encode()),
    "list.json": json.dumps(RECORDS, indent=1).encode("utf-8-sig"),
    "envelope.json": json.dumps({"count": 3, "data": RECORDS}).encode(),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode(),
    "workbook.xlsx": build_workbook(),
    "table.parquet": build_parquet(),
}


@pytest.mark.parametrize("file_name", CONTENT_BY_FILE_NAME)
def test_load_items_reads_each_file_variant(tmp_path, file_name):
    (tmp_path / file_name).write_bytes(CONTENT_BY_FILE_NAME[file_name])
    assert load_items(tmp_path / file_name) == EXPECTED_ITEMS


@pytest.mark.parametrize("frame_class", [pandas.DataFrame, polars.DataFrame], ids=["pandas", "polars"])
def test_load_items_reads_data_frames(frame_class):
    assert load_items(frame_class(RECORDS)) == EXPECTED_ITEMS


def test_load_items_numbers_strings_and_drops_blanks():
    (item,) = load_items(["Good.", " ", "Bad."])
    assert item.reviews == (Review(id="1", text="Good."), Review(id="3", text="Bad."))


def test_load_items_rejects_objects():
    with pytest.raises(ConsensumError, match="string or a dict, got object"):
        load_items(["Good.", object()])


@pytest.mark.parametrize(
    ("file_name", "content", "message"),
    [
        ("empty.csv", "", "no reviews"),
        ("two.csv", "a,b\none two three four five,six seven eight nine ten\n", "--text-column: a, b"),
        ("ragged.csv", "item,text\nA,good,cheap\n", "Row 2 has 3 fields"),
        ("unclosed.csv", 'item,text\nA,"good\nB,bad\n', "quoting"),
        ("truncated.json", '[{"text": "a"', "not valid JSON"),
        ("deep.json", "[" * 200_000, "nests too deeply"),
        ("long.txt", "a" * 2_000_001, "limit of 2,000,000"),
    ],
    ids=lambda value: value[:12],
)
def test_load_items_names_cause_of_invalid_file(tmp_path, file_name, content, message):
    (tmp_path / file_name).write_text(content)
    with pytest.raises(ConsensumError, match=message):
        load_items(tmp_path / file_name)


def test_load_items_merges_items_across_partition_files(tmp_path):
    for item_id, day, text in (("A b", 1, "one"), ("A b", 2, "two"), ("C", 1, "three")):
        path = tmp_path / f"item={quote(item_id)}" / f"day={day}" / "part.parquet"
        polars.DataFrame({"text": [text]}).write_parquet(path, mkdir=True)
    first_item, second_item = load_items(tmp_path)
    assert (first_item.id, first_item.texts, second_item.id) == ("A b", ["one", "two"], "C")
    assert len({review.id for review in first_item.reviews}) == 2

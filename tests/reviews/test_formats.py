import io
import json
import zipfile
from datetime import date

import pandas
import polars
import pytest
import xlsxwriter

from consensum.errors import ConsensumError
from consensum.reviews.load import load_dataset
from tests.reviews.helpers import build_csv, list_reviews

TEXTS = ["Très bien, the café is lovely.", "The crème brûlée was cold, sadly.", "Good value, naïve décor."]


def load_bytes(tmp_path, file_name, content, **options):
    (tmp_path / file_name).write_bytes(content)
    return load_dataset(tmp_path / file_name, **options)


def build_word_document():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("[Content_Types].xml", "_rels/.rels", "word/document.xml"):
            archive.writestr(name, "<xml/>")
    return buffer.getvalue()


@pytest.mark.parametrize("orient", ["columns", "records", "index", "split", "table"])
def test_pandas_json_is_read_in_each_orientation(tmp_path, orient):
    frame = pandas.DataFrame({"text": TEXTS, "rating": [5, 1, 4], "date": pandas.to_datetime(["2026-01-02"] * 3)})
    dataset = load_bytes(tmp_path, "frame.json", frame.to_json(orient=orient, date_format="iso").encode())
    assert [(review.text, review.rating, review.date) for review in list_reviews(dataset)] == [
        (text, rating, date(2026, 1, 2)) for text, rating in zip(TEXTS, [5, 1, 4], strict=True)
    ]


def test_localized_text_of_places_api_is_unwrapped(tmp_path):
    reviews = [
        {"rating": 5, "text": {"text": text, "languageCode": "en"}, "authorAttribution": {"displayName": "A"}}
        for text in TEXTS
    ]
    response = {"displayName": {"text": "Café"}, "types": ["cafe", "food"], "rating": 4.2, "reviews": reviews}
    dataset = load_bytes(tmp_path, "place.json", json.dumps(response).encode())
    assert [(review.text, review.rating) for review in list_reviews(dataset)] == [(text, 5) for text in TEXTS]


def test_binary_parquet_column_is_decoded(tmp_path):
    polars.DataFrame({"item": [b"A"] * 3, "text": [text.encode() for text in TEXTS]}).write_parquet(tmp_path / "a.pq")
    (item,) = load_dataset(tmp_path / "a.pq").items
    assert (item.name, item.texts) == ("A", sorted(TEXTS))


@pytest.mark.parametrize("texts", [["a" * 2**21], ["a" * 2**10] * 2**11], ids=["compressed", "dictionary"])
def test_parquet_obeys_limit_on_decompressed_size(tmp_path, texts):
    polars.DataFrame({"text": texts}).write_parquet(tmp_path / "large.parquet", statistics=False)
    assert (tmp_path / "large.parquet").stat().st_size < 2**20
    with pytest.raises(ConsensumError, match="limit of 1 MiB"):
        load_dataset(tmp_path / "large.parquet", max_bytes=2**20)


def test_workbook_has_merged_items_dates_and_error_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "reviews.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["product", "text", "rating", "date"])
        sheet.merge_range(1, 0, 2, 0, "A")
        sheet.write(3, 0, "B")
        sheet.write_column(1, 1, TEXTS)
        sheet.write_column(1, 2, [5, 1])
        sheet.write_formula(3, 2, "=1/0", value="#DIV/0!")
        sheet.write_column(1, 3, [date(2026, 1, 2)] * 3, workbook.add_format({"num_format": "dd/mm/yyyy"}))
    dataset = load_dataset(tmp_path / "reviews.xlsx")
    assert {item.id: [review.rating for review in item.reviews] for item in dataset.items} == {"A": [5, 1], "B": [None]}
    assert {review.date for review in list_reviews(dataset)} == {date(2026, 1, 2)}


def test_opendocument_workbook_is_read(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ["text", *TEXTS])
    with zipfile.ZipFile(tmp_path / "reviews.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Reviews">{rows}</table:table>')
    assert [review.text for review in list_reviews(load_dataset(tmp_path / "reviews.ods"))] == TEXTS


@pytest.mark.parametrize("byte", [b"\xff", b"\0"])
def test_invalid_byte_affects_only_itself(tmp_path, byte):
    content = build_csv([["text"], *([text] for text in TEXTS)]).encode().replace(b"cold", b"co" + byte + b"ld")
    dataset = load_bytes(tmp_path, "reviews.csv", content)
    assert [review.text for review in list_reviews(dataset)] == [text.replace("cold", "co\ufffdld") for text in TEXTS]
    assert "Invalid bytes" in dataset.report.notices[0]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_file_cut_off_inside_quotes_is_an_error(tmp_path, delimiter):
    text = f'Good{delimiter} but "loud".\nReally'
    content = build_csv([["rating", "text"], *[[5, text]] * 40], delimiter).encode()
    for length in (1, 5, 8, 9):
        with pytest.raises(ConsensumError, match="cut off"):
            load_bytes(tmp_path, "reviews.csv", content[: -length - 1].rstrip(b'"'))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(20), "an image in PNG format"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(20), "an image in JPG format"),
        (b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "a PDF document"),
        (build_word_document(), "a Word document"),
        (b"<!DOCTYPE html><html><body>Sign in</body></html>", "an HTML or XML document"),
    ],
    ids=["png", "jpeg", "pdf", "docx", "html"],
)
def test_other_file_types_are_refused_by_content(tmp_path, content, message):
    with pytest.raises(ConsensumError, match=message):
        load_bytes(tmp_path, "reviews.csv", content)


@pytest.mark.parametrize("item_cells", [["A"], []], ids=["item-column", "no-item-column"])
def test_overlapping_exports_count_each_review_once(tmp_path, item_cells):
    header = ["review_id", "text", *["item"] * len(item_cells)]
    rows = [[index, text, *item_cells] for index, text in enumerate(TEXTS)]
    (tmp_path / "january.csv").write_text(build_csv([header, *rows[:2]]))
    (tmp_path / "february.csv").write_text(build_csv([header, *rows[1:]]))
    dataset = load_dataset(tmp_path)
    assert [item.texts for item in dataset.items] == [sorted(TEXTS)]
    assert (dataset.report.rows, dataset.report.excluded) == (4, {"duplicate": 1})

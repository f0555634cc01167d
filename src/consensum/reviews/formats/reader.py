"""Reading a table from a file of any supported format."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

lazy import filetype

from consensum.errors import ConsensumError
from consensum.reviews.files import (
    MAX_BYTES,
    REPLACEMENT_CHARACTER,
    ZIP_MAGIC,
    decode_text,
    get_format_suffix,
    read_bytes,
)
from consensum.reviews.formats.delimited import parse_delimited
from consensum.reviews.formats.grid import ColumnPredicate
from consensum.reviews.formats.json import extract_records, parse_json_values
from consensum.reviews.table import Table, build_table
lazy from consensum.reviews.formats.parquet import parse_parquet
lazy from consensum.reviews.formats.workbook import parse_workbook

PARQUET_MAGIC = b"PAR1"
OFFICE_MAGICS = (ZIP_MAGIC, b"\xd0\xcf\x11\xe0")
TEXT_DOCUMENT_MAGICS = (b"%PDF-", b"{\\rtf")  # documents that may have no NUL byte
MAX_NUL_SHARE = 0.001  # a quarter of the share in random bytes
SUPPORTED_FORMATS = "CSV, TSV, Excel, Parquet, JSON or plain text"

_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[{"])')
_MARKUP_DOCUMENT_START = re.compile(r"\s*<(?:!doctype html|html[\s>]|\?xml|svg\s)", re.IGNORECASE)


def read_table(
    path: Path,
    is_known_column: ColumnPredicate,
    *,
    find_records: Callable[[list[Any]], list[Any]] = extract_records,
    max_bytes: int = MAX_BYTES,
) -> Table:
    """Read a table. `is_known_column` locates the header, and `find_records` the records among JSON values."""
    data = read_bytes(path, max_bytes)
    if data.startswith(PARQUET_MAGIC):
        return parse_parquet(data, path, max_bytes)
    if data.startswith(OFFICE_MAGICS):
        if (table := parse_workbook(data, is_known_column)) is None:
            raise _build_file_type_error(data, path)
        return table
    text, invalid_count = decode_text(data)
    nul_count = text.count("\0")
    is_binary = nul_count and (nul_count > max(1, MAX_NUL_SHARE * len(text)) or filetype.guess(data))
    if is_binary or data.startswith(TEXT_DOCUMENT_MAGICS):
        raise _build_file_type_error(data, path)
    text = text.replace("\0", REPLACEMENT_CHARACTER)
    invalid_count += nul_count
    del data
    if _MARKUP_DOCUMENT_START.match(text):
        raise ConsensumError(f"{path} is an HTML or XML document. Export the reviews as {SUPPORTED_FORMATS}.")
    suffix = get_format_suffix(path)
    if suffix in (".json", ".jsonl", ".ndjson") or (suffix != ".csv" and _JSON_START.match(text)):
        table = build_table(find_records(parse_json_values(text, path)))
    else:
        table = parse_delimited(text, is_known_column, path, is_tabular=suffix in (".csv", ".tsv"))
    if invalid_count:
        table = replace(table, notices=(f"Invalid bytes, each read as \ufffd: {invalid_count:,}.", *table.notices))
    return table


def _build_file_type_error(data: bytes, path: Path) -> ConsensumError:
    file_type = filetype.guess(data)
    if file_type is None and data.startswith(OFFICE_MAGICS):
        return ConsensumError(f"{path} is an Office document, but not a readable workbook. Save it as CSV.")
    if file_type is None:
        return ConsensumError(f"{path} is not text, or is UTF-16 with no byte-order mark. Save it as UTF-8.")
    category = file_type.mime.partition("/")[0]
    description = {
        "doc": "a Word document",
        "docx": "a Word document",
        "pdf": "a PDF document",
        "xls": "a damaged or encrypted workbook",
        "xlsx": "a damaged or encrypted workbook",
        "zip": "a ZIP archive",
    }.get(
        file_type.extension,
        f"{'an image' if category == 'image' else 'a file'} in {file_type.extension.upper()} format",
    )
    return ConsensumError(f"{path} is {description}. Give the reviews as {SUPPORTED_FORMATS}.")

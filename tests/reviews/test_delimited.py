import csv

import pytest

from consensum.errors import ConsensumError
from consensum.reviews.formats.reader import read_table


@pytest.fixture
def field_size_limit():
    previous_limit = csv.field_size_limit(1000)
    yield 1000
    csv.field_size_limit(previous_limit)


def test_read_table_reads_large_field_and_restores_limit(tmp_path, field_size_limit):
    text = "a" * (field_size_limit + 1)
    (tmp_path / "large.csv").write_text(f"item,text\nA,{text}\n")
    table = read_table(tmp_path / "large.csv", is_known_column=lambda name: name == "text")
    assert table.get_strings("text") == [text]
    assert csv.field_size_limit() == field_size_limit


def test_read_table_restores_limit_after_error(tmp_path, field_size_limit):
    (tmp_path / "unclosed.csv").write_text('item,text\nA,"good\n')
    with pytest.raises(ConsensumError, match="quoting"):
        read_table(tmp_path / "unclosed.csv", is_known_column=lambda name: name == "text")
    assert csv.field_size_limit() == field_size_limit

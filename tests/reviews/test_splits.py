from consensum.reviews.splits import read_items, write_items
from tests.reviews.helpers import load_columns


def test_split_file_keeps_every_field(tmp_path):
    (item,) = load_columns(
        {"pros": ["The view", ""], "rating": [5, 1], "date": ["2026-01-02", "2026-01-03"], "country": ["DE", "US"]}
    ).items
    assert all(item.reviews[0])
    assert item.rating_only_reviews
    write_items([item], tmp_path / "train.jsonl")
    assert read_items(tmp_path / "train.jsonl") == [item]

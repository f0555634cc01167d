"""The JSON lines files in which the pipeline stores the train, dev and test splits."""

import datetime
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from consensum.reviews.item import Item, PolarSpan, Review

SPLITS = ("train", "dev", "test")


def write_items(items: Sequence[Item], path: Path) -> None:
    """Write one line of JSON for each item. Dates and decimals among the attributes become strings."""
    with path.open("w", encoding="utf-8") as file:
        for item in items:
            record = {
                "id": item.id,
                "name": item.name,
                "reviews": [_format_review(review) for review in item.reviews],
                "references": item.references,
                "rating_only_reviews": [_format_review(review) for review in item.rating_only_reviews],
            }
            file.write(json.dumps(record, default=str) + "\n")


def read_items(path: Path) -> list[Item]:
    """Read a file that `write_items` wrote, in this release or an earlier one."""
    with path.open(encoding="utf-8") as lines:
        return [
            Item(
                id=record["id"],
                name=record["name"],
                reviews=tuple(map(_parse_review, record["reviews"])),
                references=tuple(record["references"]),
                rating_only_reviews=tuple(map(_parse_review, record.get("rating_only_reviews", ()))),
            )
            for record in map(json.loads, lines)
        ]


def _format_review(review: Review) -> dict[str, Any]:
    optional_fields = {
        "rating": review.rating,
        "scaled_rating": review.scaled_rating,
        "date": review.date,
        "attributes": dict(review.attributes) or None,
        "polar_spans": review.polar_spans or None,
    }
    present_fields = {name: value for name, value in optional_fields.items() if value is not None}
    return {"id": review.id, "text": review.text} | present_fields


def _parse_review(record: dict[str, Any]) -> Review:
    return Review(
        id=record["id"],
        text=record["text"],
        rating=record.get("rating"),
        scaled_rating=record.get("scaled_rating"),
        date=datetime.date.fromisoformat(record["date"]) if "date" in record else None,
        attributes=frozendict(record.get("attributes", ())),
        polar_spans=tuple(map(PolarSpan._make, record.get("polar_spans", ()))),
    )

"""Sentiment labels from -1 to 1."""

from contextlib import suppress
from pathlib import Path

from consensum.errors import ConsensumError
from consensum.reviews.formats.reader import read_table
from consensum.reviews.table import normalize_column_name


def read_labels(path: Path) -> list[tuple[str, float]]:
    """Return the rows of a table with the columns `text` and `sentiment`."""
    table = read_table(path, lambda name: normalize_column_name(name) in ("text", "sentiment"))
    text_column = table.find_column("text")
    sentiment_column = table.find_column("sentiment")
    if not (text_column and sentiment_column):
        raise ConsensumError(f"{path.name} needs the columns text and sentiment.")
    sentiments = map(parse_sentiment, table.get_strings(sentiment_column))
    return list(zip(table.get_strings(text_column), sentiments, strict=True))


def parse_sentiment(cell: str) -> float:
    """Parse a number from -1 to 1. A decimal comma and a Unicode minus sign are accepted."""
    with suppress(ValueError):
        sentiment = float(cell.replace(",", ".").replace("−", "-"))
        if -1 <= sentiment <= 1:
            return sentiment
    raise ConsensumError(f"The sentiment {cell!r} is not a number from -1 to 1.")

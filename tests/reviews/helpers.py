"""Building small inputs for the tests of this package."""

import csv
import io

from consensum.options import InputOptions
from consensum.reviews.load import load_dataset


def build_csv(rows, delimiter=","):
    """Return `rows` as CSV text."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n", delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


def load_columns(columns, **options):
    """Return the dataset of a table that is given as a list of cells for each column."""
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return load_dataset(records, InputOptions(**options))


def list_reviews(dataset):
    """Return the reviews of all items."""
    return [*item.reviews for item in dataset.items]

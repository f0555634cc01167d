"""Parquet."""

import io
from pathlib import Path

import polars
import pyarrow
import pyarrow.parquet

from consensum.errors import ConsensumError
from consensum.reviews.files import check_size
from consensum.reviews.table import Table

BYTES_PER_VALUE = 8


def parse_parquet(data: bytes, path: Path, max_bytes: int) -> Table:
    """Parse a Parquet file, unless its values exceed `max_bytes` once they are decompressed and decoded."""
    try:
        metadata = pyarrow.parquet.read_metadata(io.BytesIO(data))
        row_groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        chunks = [group.column(index) for group in row_groups for index in range(group.num_columns)]
        check_size(path, sum(chunk.total_uncompressed_size for chunk in chunks), max_bytes)
        check_size(path, BYTES_PER_VALUE * sum(chunk.num_values for chunk in chunks), max_bytes)
        frame = polars.read_parquet(data)
    except (polars.exceptions.PolarsError, pyarrow.ArrowException, OSError) as error:
        raise ConsensumError(f"Cannot read {path}: {str(error).splitlines()[0]}") from error
    # Dictionary encoding stores a repeated string once, and so does Polars, but Python would copy it for each row.
    check_size(path, sum(map(_count_string_bytes, frame.iter_columns())), max_bytes)
    return Table(frame.to_dict(as_series=False))


def _count_string_bytes(series: polars.Series) -> int:
    if isinstance(series.dtype, polars.Struct):
        return sum(map(_count_string_bytes, series.struct.unnest().iter_columns()))
    if isinstance(series.dtype, polars.List | polars.Array):
        return _count_string_bytes(series.explode())
    if isinstance(series.dtype, polars.String | polars.Categorical | polars.Enum):
        return int(series.cast(polars.String).str.len_bytes().cast(polars.Int64).sum())
    if isinstance(series.dtype, polars.Binary):
        return int(series.bin.size().cast(polars.Int64).sum())
    return 0

"""From nested records to a flat table with a row for each review."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from consensum.errors import ConsensumError
from consensum.options import InputOptions
from consensum.reviews.layouts import find_tier
from consensum.reviews.table import Table, build_table, format_cell, is_list

REFERENCE_FIELDS = ("summaries", "summary", "references")
MAX_FLATTENED_DEPTH = 8
MAX_FIELDS_PER_COLUMN = 200  # an object with more keys is a map, and is kept as JSON


class ItemHeader(NamedTuple):
    """An item that a row of the input declares, without its reviews."""

    id: str
    name: str
    references: tuple[str, ...]
    review_count: int


@dataclass(frozen=True)
class FlatTable:
    """Reviews in rows. If they came nested in items, `headers` has those items, in the order of the rows."""

    table: Table
    headers: list[ItemHeader] = field(default_factory=list)


def flatten_reviews(table: Table, options: InputOptions, default_name: str) -> FlatTable:
    """Expand a column of review lists to rows, and nested objects to columns such as `author.name`."""
    reviews_column = table.find_column("reviews")
    if not reviews_column or not any(map(is_list, table.columns[reviews_column])):
        return FlatTable(_flatten_columns(table))
    review_lists = [list(cell) if is_list(cell) else [cell] if cell else [] for cell in table.columns[reviews_column]]
    reviews = replace(_flatten_columns(build_table([*records for records in review_lists])), notices=table.notices)
    parents = _flatten_columns(Table({name: cells for name, cells in table.columns.items() if name != reviews_column}))
    headers = _build_headers(table, parents, [len(records) for records in review_lists], options, default_name)
    if options.item_column and not parents.find_column(options.item_column):
        return FlatTable(reviews)
    return FlatTable(reviews, headers)


def flatten_value(value: Any, name: str = "", depth: int = 0) -> dict[str, Any]:
    """Return the scalars in `value` by their dotted path. Values that share a path, as in a list, form a list."""
    if isinstance(value, Mapping) and depth < MAX_FLATTENED_DEPTH:
        prefix = f"{name}." if name else ""
        return {**flatten_value(child, f"{prefix}{key}", depth + 1) for key, child in value.items()}
    if is_list(value) and depth < MAX_FLATTENED_DEPTH:
        values_by_path: dict[str, list[Any]] = {}
        for element in value:
            for path, scalar in flatten_value(element, name, depth + 1).items():
                if scalar is not None:
                    values_by_path.setdefault(path, []).append(scalar)
        return {path: values[0] if len(values) == 1 else values for path, values in values_by_path.items()}
    return {} if isinstance(value, Mapping) or is_list(value) else {name: value}


def _flatten_columns(table: Table) -> Table:
    columns: dict[str, list[Any]] = {}
    for name, cells in table.columns.items():
        if not any(
            issubclass(kind, Mapping | list | tuple) or kind.__name__ == "ndarray" for kind in set(map(type, cells))
        ):
            columns[name] = cells
            continue
        rows = [
            flatten_value(cell, name) if cell is not None and cell != [] else {} for cell in map(_convert_array, cells)
        ]
        if len({*row for row in rows}) > MAX_FIELDS_PER_COLUMN:
            columns[name] = [json.dumps(row, default=format_cell) if row else None for row in rows]
        else:
            columns |= build_table(rows).columns
    return replace(table, columns=columns)


def _convert_array(cell: Any) -> Any:
    return list(cell) if is_list(cell) else cell


def _build_headers(
    table: Table, parents: Table, review_counts: list[int], options: InputOptions, default_name: str
) -> list[ItemHeader]:
    """Return an item for each row, or none if the rows are pages of one list of reviews."""
    tiers = {name: tier for name in parents.columns if (tier := find_tier("item", name)) is not None}
    item_columns = sorted(tiers, key=tiers.__getitem__)
    id_names = [options.item_column] if options.item_column else ["id", "item", "name", *item_columns, "title"]
    ids = _coalesce_columns(parents, id_names)
    names = _coalesce_columns(parents, ["displayName.text", "name"])
    reference_columns = [column for name in REFERENCE_FIELDS if (column := table.find_column(name))]
    references = [
        next(
            (
                _list_strings(table.columns[column][row])
                for column in reference_columns
                if table.columns[column][row] is not None
            ),
            (),
        )
        for row in range(len(review_counts))
    ]
    has_page_fields = len(table.columns) > 1 + len(reference_columns)
    if not any(ids) and not any(references) and (len(review_counts) == 1 or has_page_fields):
        return []
    ids = ids or [""] * len(review_counts)
    ids = [item_id or (default_name if len(ids) == 1 else str(row + 1)) for row, item_id in enumerate(ids)]
    if any(references) and (duplicates := [item_id for item_id, count in Counter(ids).items() if count > 1]):
        raise ConsensumError(f"Two rows have the id {duplicates[0]!r}. Give each item one row.")
    return [
        ItemHeader(item_id, (names[row] if names else "") or item_id, references[row], review_counts[row])
        for row, item_id in enumerate(ids)
    ]


def _coalesce_columns(table: Table, names: list[str]) -> list[str]:
    """Return, for each row, the first non-empty cell among the columns `names`."""
    columns = [table.get_strings(column) for name in names if (column := table.find_column(name))]
    return [next(filter(None, cells), "") for cells in zip(*columns, strict=True)]


def _list_strings(cell: Any) -> tuple[str, ...]:
    elements = cell if is_list(cell) else [cell]
    return tuple(filter(None, (format_cell(element) for element in elements if not isinstance(element, Mapping))))

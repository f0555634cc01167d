"""Finding the reviews in JSON as APIs and pandas write it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from consensum.errors import ConsensumError
from consensum.options import InputOptions
from consensum.reviews.layouts import find_tier, is_known_name
from consensum.reviews.nesting import REFERENCE_FIELDS, flatten_value
from consensum.reviews.table import normalize_column_name

MAX_ENVELOPE_DEPTH = 8
INSPECTED_RECORD_COUNT = 20
KEY_COLUMN = "key"


class RecordList(NamedTuple):
    """A list of records inside an envelope."""

    key: str
    records: list[Any]
    parent: dict[str, Any]
    context: dict[str, Any]  # fields of the enclosing objects that name an item
    text_count: int  # among the inspected records

    @property
    def is_named_reviews(self) -> bool:
        """True if the key is "reviews", which makes the parent an item."""
        return normalize_column_name(self.key) == "reviews"


def find_review_records(values: list[Any], options: InputOptions) -> list[Any]:
    """Return a record for each review, or for each item with its `reviews`."""
    if len(values) == 1 and isinstance(values[0], dict):
        if (records := _convert_data_frame(values[0])) is not None:
            return records
        return _unwrap_envelope(values[0], options)
    inspected_values = [value for value in values[:INSPECTED_RECORD_COUNT] if isinstance(value, dict)]
    if any(_is_envelope(value) for value in inspected_values):
        return [*(_unwrap_envelope(value, options) if isinstance(value, dict) else [value]) for value in values]
    if values and all(isinstance(value, list) for value in values):  # pages
        return [*page for page in values]
    return values


def _convert_data_frame(value: dict[str, Any]) -> list[Any] | None:
    """Return the rows of an object that is a table by columns, by row keys, or in pandas' "split" form."""
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    cells = list(value.values())
    if cells and all(isinstance(cell, dict) for cell in cells):
        if all(cell.keys() == cells[0].keys() for cell in cells):
            has_row_numbers = all(key.isdigit() for key in cells[0])
            has_scalars = not any(isinstance(cell, dict | list) for cell in cells[0].values())
            if (len(cells) > 1 or has_scalars) and (
                has_row_numbers or (has_scalars and any(map(is_known_name, value)))
            ):
                return [{name: column[key] for name, column in value.items()} for key in cells[0]]
        if _has_own_text(cells[0]):
            return cells
    if len(cells) > 1 and all(isinstance(cell, list) and len(cell) == len(cells[0]) for cell in cells):
        has_scalars = not any(isinstance(element, dict) for cell in cells for element in cell[:1])
        if has_scalars and any(map(is_known_name, value)) and value.keys().isdisjoint(REFERENCE_FIELDS):
            return [dict(zip(value, row, strict=True)) for row in zip(*cells, strict=True)]
    return None


def _is_text_name(name: str) -> bool:
    return any(find_tier(role, name) is not None for role in ("text", "pros", "cons"))


def _has_own_text(record: dict[str, Any]) -> bool:
    return any(isinstance(value, str) and _is_text_name(name) for name, value in record.items())


def _is_envelope(record: dict[str, Any]) -> bool:
    """Return True if `record`, one of several, is a page or an item and not a review with nested fields."""
    lists = _iterate_record_lists(record, {}, depth=0)
    return not _has_own_text(record) and any(found.is_named_reviews or found.text_count > 1 for found in lists)


def _unwrap_envelope(envelope: dict[str, Any], options: InputOptions) -> list[Any]:
    lists = list(_iterate_record_lists(envelope, {}, depth=0))
    if named_lists := [candidate for candidate in lists if candidate.is_named_reviews]:
        return [candidate.context | candidate.parent | {candidate.key: candidate.records} for candidate in named_lists]
    if _has_own_text(envelope) or not lists:
        return [envelope]
    candidates = [candidate for candidate in lists if candidate.text_count]
    candidates = candidates or [max(lists, key=lambda candidate: len(candidate.records))]
    if len(candidates) > 1 and not options.item_column:
        raise ConsensumError(
            f"The JSON has several lists of reviews: {', '.join(candidate.key for candidate in candidates[:10])}. "
            f"Pass --item-column {KEY_COLUMN} if each is an item, or --item-column none to pool them."
        )
    records = []
    for candidate in candidates:
        context = candidate.context | ({KEY_COLUMN: candidate.key} if len(candidates) > 1 else {})
        if any(
            isinstance(record, dict) and _is_envelope(record) for record in candidate.records[:INSPECTED_RECORD_COUNT]
        ):
            records += find_review_records(candidate.records, options)
        else:
            records += [
                context | (record if isinstance(record, dict) else {"text": record}) for record in candidate.records
            ]
    return records


def _iterate_record_lists(parent: dict[str, Any], context: dict[str, Any], depth: int) -> Iterator[RecordList]:
    """Yield the lists of objects or strings under `parent`, and the objects that hold reviews by id."""
    item_fields = {name: value for name, value in parent.items() if isinstance(value, str | int)}
    context = context | {name: value for name, value in item_fields.items() if find_tier("item", name) is not None}
    for key, value in parent.items():
        if isinstance(value, dict):
            first_child = next(iter(value.values()), None)
            is_keyed_by_id = isinstance(first_child, dict) and _has_own_text(first_child)
            if is_keyed_by_id and all(isinstance(child, dict) and _has_own_text(child) for child in value.values()):
                value = list(value.values())
            elif depth < MAX_ENVELOPE_DEPTH:
                yield from _iterate_record_lists(value, context, depth + 1)
        if isinstance(value, list) and (value or normalize_column_name(key) == "reviews"):
            text_count = sum(map(_contains_text, value[:INSPECTED_RECORD_COUNT]))
            yield RecordList(key, value, parent, context, text_count)


def _contains_text(record: Any) -> bool:
    if isinstance(record, dict):
        return any(_is_text_name(name) for name in flatten_value(record))
    return isinstance(record, str) and len(record.split()) > 2

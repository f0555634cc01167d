"""Items from a file, a directory, a data frame or a list."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from consensum.errors import ConsensumError, suggest_name
from consensum.options import InputOptions
from consensum.results import InputReport
from consensum.reviews.assembly import ItemPart, build_item_parts, is_reportable, merge_item_parts
from consensum.reviews.columns import fold_name
from consensum.reviews.files import MAX_BYTES, list_review_files
from consensum.reviews.interpretation import interpret_sources
from consensum.reviews.item import Item
from consensum.reviews.source import Source


class Dataset(NamedTuple):
    """Items in input order, and how the input was read."""

    items: list[Item]
    report: InputReport


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, so collections would only take a quarter of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def load_items(data: Any, options: InputOptions | None = None) -> list[Item]:
    """Return the items of `load_dataset`."""
    return load_dataset(data, options).items


@_pause_garbage_collection()
def load_dataset(data: Any, options: InputOptions | None = None, *, max_bytes: int = MAX_BYTES) -> Dataset:
    """Read a path, a data frame, or a list of strings, records or `Path`s. `max_bytes` limits each file."""
    options = options or InputOptions()
    if isinstance(data, str | PathLike):
        data = list_review_files(Path(data))
    if isinstance(data, list) and all(isinstance(element, Path) for element in data):
        sources = read_sources(data, options, max_bytes)
    else:
        sources = [Source.from_memory(data, options)]
    (items,), report = assemble_groups([sources], options)
    return Dataset(_select_items(items, options.item) if options.item else items, report)


def read_sources(paths: Sequence[Path], options: InputOptions, max_bytes: int = MAX_BYTES) -> list[Source]:
    """Read each of `paths`."""
    return [Source.read_file(path, options, is_one_of_several=len(paths) > 1, max_bytes=max_bytes) for path in paths]


def assemble_groups(groups: Sequence[Sequence[Source]], options: InputOptions) -> tuple[list[list[Item]], InputReport]:
    """Return the items of each group of sources, all read on one scale, and one report on all groups."""
    sources = [*group for group in groups]
    interpretation = interpret_sources([source.build_profile() for source in sources], options)
    parts_by_source = (build_item_parts(source, interpretation, index) for index, source in enumerate(sources))
    merged_groups = [_merge_by_key([*next(parts_by_source) for _ in group]) for group in groups]
    all_parts = [*parts for parts in merged_groups]
    excluded: Counter[str] = Counter()
    for part in all_parts:
        excluded.update(part.excluded)
    report = interpretation.build_report(excluded)
    require_reviews(report)
    return [[part.item for part in parts if is_reportable(part)] for parts in merged_groups], report


def require_reviews(report: InputReport) -> None:
    """Raise `ConsensumError` if every row was left out."""
    if report.rows == sum(report.excluded.values()):
        reason = f" {report.describe_rows()}" if report.rows else ""
        raise ConsensumError(f"There are no reviews in the input.{reason}")


def _merge_by_key(parts: Iterable[ItemPart]) -> list[ItemPart]:
    parts_by_key = defaultdict(list)
    for part in parts:
        parts_by_key[part.key].append(part)
    return [merge_item_parts(item_parts) for item_parts in parts_by_key.values()]


def _select_items(items: Sequence[Item], query: str) -> list[Item]:
    """Return the item whose id is `query`, or else those whose id or name is, ignoring case."""
    matches = [item for item in items if item.id == query]
    matches = matches or [item for item in items if fold_name(query) in (fold_name(item.id), fold_name(item.name))]
    if not matches:
        raise ConsensumError(f"There is no item {query!r}. {suggest_name(query, (item.name for item in items))}")
    return matches

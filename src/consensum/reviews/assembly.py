"""From the rows of interpreted sources to items."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import repeat
from typing import Any, NamedTuple

from consensum.errors import ConsensumError
from consensum.reviews.columns import fold_name
from consensum.reviews.dates import apply_order
from consensum.reviews.interpretation import Interpretation
from consensum.reviews.item import Item, PolarSpan, Review
from consensum.reviews.layouts import canonicalize_name
from consensum.reviews.markup import blank_non_answers, is_denial
from consensum.reviews.source import Source
from consensum.reviews.table import RowView

NO_ITEM = "(no item)"
PART_SEPARATOR = "\n\n"


class ItemPart(NamedTuple):
    """The rows of one item in one source. Parts with the same `key` are merged."""

    key: str
    item: Item
    excluded: Counter[str]  # rows by the reason for leaving them out


def build_item_parts(source: Source, interpretation: Interpretation, source_index: int) -> list[ItemPart]:
    """Return the items of `source` in the order of their first rows."""
    reviews = _build_reviews(source, interpretation)
    parts = []
    for key, empty_item, rows in _group_rows(source, interpretation.default_names[source_index]):
        excluded: Counter[str] = Counter()
        if source.options.has_date_range:
            rows = _filter_by_date(rows, reviews, source.options.date_range, excluded)
        kept_reviews = []
        for row in rows:
            review = reviews[row]
            if review.text or review.rating is not None:
                kept_reviews.append(review)
            else:
                has_content = any(texts[row] for texts in source.texts_by_column.values())
                excluded["no_answer" if has_content else "blank"] += 1
        if source.columns.id:
            _require_unique_ids(kept_reviews, empty_item.id)
        # Reviews without text are separated when the parts are merged, after duplicates are removed.
        parts.append(ItemPart(key, replace(empty_item, reviews=tuple(kept_reviews)), excluded))
    return parts


def merge_item_parts(parts: Sequence[ItemPart]) -> ItemPart:
    """Merge the parts of one item. A review with an earlier one's id and text counts once."""
    excluded = sum((part.excluded for part in parts), Counter[str]())
    reviews = [*part.item.reviews for part in parts]
    if len({review.id for review in reviews}) < len(reviews):
        row_count = len(reviews)
        reviews = _remove_duplicates(parts)
        excluded += Counter(duplicate=row_count - len(reviews))
    rating_only_reviews = tuple(review for review in reviews if not review.text)
    item = replace(
        parts[0].item,
        reviews=tuple(review for review in reviews if review.text) if rating_only_reviews else tuple(reviews),
        references=tuple(dict.fromkeys([*part.item.references for part in parts])),
        rating_only_reviews=rating_only_reviews,
    )
    return ItemPart(parts[0].key, item, excluded + Counter(rating_only=len(rating_only_reviews)))


def is_reportable(part: ItemPart) -> bool:
    """Return False for an item that has nothing left only because of `--since` or `--until`."""
    is_filtered = part.excluded["outside_date_range"] or part.excluded["undated"]
    return bool(part.item.reviews or part.item.rating_only_reviews or not is_filtered)


def _build_reviews(source: Source, interpretation: Interpretation) -> list[Review]:
    """Return a review for every row. Each field is built for the whole column, which is several times as fast."""
    if not (row_count := len(source.table)):
        return []
    columns = source.columns
    texts, polar_spans = _join_texts(source)
    scaled_by_cell = {
        cell: interpretation.ratings.scaled_ratings.get(rating)
        for cell, rating in source.rating_by_cell.items()
        if rating
    }
    value_by_cell = {
        cell: rating.value
        for cell, rating in source.rating_by_cell.items()
        if rating and scaled_by_cell[cell] is not None
    }
    rating_cells = source.rating_cells or [""] * row_count
    used_names = {*names for names in columns.list_by_role().values()}
    other_columns = {name: cells for name, cells in source.table.columns.items() if name not in used_names}
    fields: list[Iterable[Any]] = [
        _list_review_ids(source),
        texts,
        map(value_by_cell.get, rating_cells),
        map(scaled_by_cell.get, rating_cells),
        apply_order(source.dates, interpretation.date_order) or repeat(None),
        map(RowView, repeat(other_columns), range(row_count)) if other_columns else repeat(frozendict()),
        polar_spans or repeat(()),
    ]
    return list(map(Review._make, zip(*fields, strict=False)))


def _join_texts(source: Source) -> tuple[list[str], list[tuple[PolarSpan, ...]] | None]:
    """Return each row's text and, if the source has pros or cons, where they are in that text."""
    columns = [blank_non_answers(texts) for texts in source.texts_by_column.values()]
    signs = [{source.columns.pros: 1, source.columns.cons: -1}.get(name, 0) for name in source.texts_by_column]
    texts = (
        columns[0]
        if len(columns) == 1
        else [PART_SEPARATOR.join(filter(None, parts)) for parts in zip(*columns, strict=True)]
    )
    if not any(signs):
        return texts, None
    return texts, [_locate_polar_spans(parts, signs) for parts in zip(*columns, strict=True)]


def _locate_polar_spans(parts: Sequence[str], signs: Sequence[int]) -> tuple[PolarSpan, ...]:
    spans = []
    start = 0
    for part, sign in zip(parts, signs, strict=True):
        if part:
            if sign and not is_denial(part):
                spans.append(PolarSpan(start, start + len(part), sign))
            start += len(part) + len(PART_SEPARATOR)
    return tuple(spans)


def _list_review_ids(source: Source) -> list[str]:
    """Return the ids. A missing one is the row's number in its item or file, after the name of one of several files."""
    ids = source.table.get_strings(source.columns.id) if source.columns.id else []
    if ids and all(ids):
        return ids
    if source.headers:
        numbers = [*map(str, range(1, header.review_count + 1)) for header in source.headers]
    elif source.file_name:
        numbers = [f"{source.file_name}:{number}" for number in range(1, len(source.table) + 1)]
    else:
        numbers = list(map(str, range(1, len(source.table) + 1)))
    return [review_id or number for review_id, number in zip(ids, numbers, strict=True)] if ids else numbers


def _group_rows(source: Source, default_name: str) -> Iterable[tuple[str, Item, Sequence[int]]]:
    """Yield the key of each item, the item without reviews, and its rows. Ids are case-sensitive; names are not."""
    start = 0
    for header in source.headers:
        key = fold_name(header.id) if header.id == header.name and " " in header.id else header.id
        yield key, Item(header.id, header.name, (), header.references), range(start, start + header.review_count)
        start += header.review_count
    if source.headers or not len(source.table):
        return
    if not source.columns.item:
        yield fold_name(default_name), Item(default_name, default_name, ()), range(len(source.table))
        return
    names = source.table.get_strings(source.columns.item)
    is_id = canonicalize_name(source.columns.item).endswith("id")
    key_by_name = {name: name if is_id else fold_name(name) for name in set(names)}
    rows_by_key = defaultdict(list)
    for row, name in enumerate(names):
        rows_by_key[key_by_name[name]].append(row)
    for key, rows in rows_by_key.items():
        name = names[rows[0]] or NO_ITEM
        yield key, Item(name, name, ()), rows


def _filter_by_date(
    rows: Sequence[int], reviews: Sequence[Review], date_range: tuple[date, date], excluded: Counter[str]
) -> list[int]:
    first_date, last_date = date_range
    kept_rows = []
    for row in rows:
        review_date = reviews[row].date
        if review_date is None:
            excluded["undated"] += 1
        elif first_date <= review_date <= last_date:
            kept_rows.append(row)
        else:
            excluded["outside_date_range"] += 1
    return kept_rows


def _require_unique_ids(reviews: Sequence[Review], item_id: str) -> None:
    if len({review.id for review in reviews}) == len(reviews):
        return
    text_by_id: dict[str, str] = {}
    for review in reviews:
        if review.text and text_by_id.setdefault(review.id, review.text) != review.text:
            raise ConsensumError(
                f"Different reviews of {item_id!r} have the id {review.id!r}. "
                "Name a unique column with --id-column, or pass --id-column none."
            )


def _remove_duplicates(parts: Sequence[ItemPart]) -> list[Review]:
    """Keep the first of each id and text. An id that two parts use for different texts gets the part's number."""
    reviews = []
    seen_reviews = set()
    seen_ids = set()
    for part_number, part in enumerate(parts, 1):
        for review in part.item.reviews:
            if (review.id, review.text) not in seen_reviews:
                seen_reviews.add((review.id, review.text))
                reviews.append(review._replace(id=f"{review.id} ({part_number})") if review.id in seen_ids else review)
                seen_ids.add(review.id)
    return reviews

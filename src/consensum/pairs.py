"""The `cover` command: read (concept, sentiment) pairs from any extractor, and solve each item's coverage problem."""

import os
import time
from collections.abc import Hashable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from consensum.coverage.compiled import Array
from consensum.coverage.instance import Instance, Limits
from consensum.coverage.solve import fill_solution, load_kernels, solve
from consensum.errors import ConsensumError, suggest_name
from consensum.ontology.concepts import Ontology
from consensum.opinions.analysis import Analysis
from consensum.options import DEFAULT_K, Options
from consensum.reviews.formats.reader import read_table
from consensum.reviews.labels import parse_sentiment
from consensum.reviews.table import normalize_column_name
from consensum.text.spreadsheet import unescape_cell

ID_COLUMNS = ("item", "review", "sentence")
COLUMNS = (*ID_COLUMNS, "concept", "sentiment")


@dataclass(frozen=True, kw_only=True)
class ItemPairs:
    """The pairs of one item. Every field but `item` has one entry for each mention."""

    item: str
    reviews: Sequence[str] | Array  # review ids
    sentences: Sequence[str] | Array  # sentence ids
    concepts: Array  # indices in the ontology
    sentiments: Array


@dataclass(frozen=True, kw_only=True)
class CoverageResult:
    """One output row of `cover`. The fields are its columns, in order."""

    item: str
    cost: int
    lower_bound: int | None
    seconds: float
    chosen: list[Any]  # sentence ids, review ids, or [concept name, sentiment] lists
    proved: bool
    backend: str | None


def read_pairs(path: Path, ontology: Ontology) -> list[ItemPairs]:
    """Read a table that has `COLUMNS`, and group its rows by item in order of first appearance."""
    columns = _read_columns(path)
    item_codes, item_ids = _factorize_values(columns["item"])
    reviews = np.array(columns["review"], object)
    sentences = np.array(columns["sentence"], object)
    # Each distinct cell is parsed only once.
    concept_codes, concept_names = _factorize_values(columns["concept"])
    concepts = np.array([_resolve_concept(name, ontology) for name in concept_names])[concept_codes]
    sentiment_codes, sentiment_cells = _factorize_values(columns["sentiment"])
    sentiments = np.array([parse_sentiment(unescape_cell(cell)) for cell in sentiment_cells])[sentiment_codes]
    rows_by_item = np.split(item_codes.argsort(kind="stable"), np.bincount(item_codes).cumsum()[:-1])
    return [
        ItemPairs(
            item=unescape_cell(item_id),
            reviews=reviews[rows],
            sentences=sentences[rows],
            concepts=concepts[rows],
            sentiments=sentiments[rows],
        )
        for item_id, rows in zip(item_ids, rows_by_item, strict=True)
    ]


def collect_pairs(analysis: Analysis, max_reviews: int) -> ItemPairs:
    """Return the pairs in the first `max_reviews` reviews of an analyzed item."""
    review_ids = []
    sentence_ids = []
    opinions = []
    for sentence_index, sentence in enumerate(analysis.sentences):
        if sentence.review < max_reviews:
            for opinion in sentence.opinions:
                review_ids.append(str(sentence.review))
                sentence_ids.append(str(sentence_index))
                opinions.append(opinion)
    return ItemPairs(
        item=analysis.item.id,
        reviews=review_ids,
        sentences=sentence_ids,
        concepts=np.array([opinion.concept for opinion in opinions]),
        sentiments=np.array([opinion.sentiment for opinion in opinions]),
    )


def build_pair_instance(pairs: ItemPairs, ontology: Ontology, unit: str, epsilon: float) -> tuple[Instance, list[Any]]:
    """Return the instance whose candidates are of type `unit`, and each candidate's id or (concept, sentiment)."""
    mention_labels: Iterable[Any]
    if unit == "pairs":
        mention_labels = zip(pairs.concepts.tolist(), pairs.sentiments.tolist(), strict=True)
    elif unit == "sentences":
        mention_labels = pairs.sentences
    else:
        mention_labels = pairs.reviews
    candidate_indices, candidate_labels = _factorize_values(mention_labels)
    instance = Instance.build(ontology.hierarchy, pairs.concepts, pairs.sentiments, candidate_indices, epsilon)
    return instance, candidate_labels


def cover_items(items: Sequence[ItemPairs], ontology: Ontology, options: Options) -> list[CoverageResult]:
    """Run `cover_item` on each of `items` in a thread pool, and return the results in order."""
    load_kernels(options.solver)
    with ThreadPoolExecutor(os.process_cpu_count()) as executor:
        return list(executor.map(lambda pairs: cover_item(pairs, ontology, options), items))


def cover_item(pairs: ItemPairs, ontology: Ontology, options: Options) -> CoverageResult:
    """Select exactly `options.k` units of one item, or all of them if there are fewer."""
    if options.epsilon == "auto":
        raise ConsensumError("cover requires a number for epsilon, got epsilon='auto'. Only summarize supports 'auto'.")
    start_time = time.perf_counter()
    k = options.k or DEFAULT_K
    instance, candidate_labels = build_pair_instance(pairs, ontology, options.unit, options.epsilon)
    solution = solve(instance, Limits(k=k), options.solver, options.backend, options.time_limit)
    solution = fill_solution(solution, instance, k)
    selected_labels = [candidate_labels[candidate] for candidate in solution.chosen]
    chosen: list[Any]
    if options.unit == "pairs":
        chosen = [[ontology.hierarchy.names[concept], sentiment] for concept, sentiment in selected_labels]
    else:
        chosen = [unescape_cell(label) for label in selected_labels]
    return CoverageResult(
        item=pairs.item,
        cost=solution.cost,
        lower_bound=solution.lower_bound,
        seconds=time.perf_counter() - start_time,
        chosen=chosen,
        proved=solution.cost == solution.lower_bound,
        backend=solution.backend,
    )


def _read_columns(path: Path) -> dict[str, list[str]]:
    """Return the cells of each of `COLUMNS`. An id column must be either complete or entirely empty."""
    table = read_table(path, lambda name: normalize_column_name(name) in COLUMNS)
    columns = {}
    for column in COLUMNS:
        header = table.find_column(column)
        if header is None:
            raise ConsensumError(f"{path} has no column {column!r}. Required columns: {', '.join(COLUMNS)}.")
        columns[column] = table.get_strings(header)
    if not columns["item"]:
        raise ConsensumError(f"{path} contains no pairs.")
    for column in ID_COLUMNS:
        cells = columns[column]
        if "" in cells and any(cells):
            raise ConsensumError(f"Pair {cells.index('') + 1} in {path} has no value in column {column!r}.")
    return columns


def _resolve_concept(name: str, ontology: Ontology) -> int:
    concept = ontology.find_concept(unescape_cell(name))
    if concept is None:
        raise ConsensumError(f"The ontology has no concept {name!r}. {suggest_name(name, ontology.hierarchy.names)}")
    return concept


def _factorize_values[T: Hashable](values: Iterable[T]) -> tuple[Array, list[T]]:
    """Return an integer code for each value, and the distinct values in order of first appearance."""
    code_by_value: dict[T, int] = {}
    codes = [code_by_value.setdefault(value, len(code_by_value)) for value in values]
    return np.array(codes, np.int64), list(code_by_value)

"""The instance as a weighted maximum coverage problem in which each column covers a few intervals of rows.

A column is a candidate. A row is a pair and a distance d, and a column covers it if the candidate lies within d of
the pair. The rows of one concept and distance form a level: they are contiguous, and sorted by sentiment. The cost
of a selection is the total weight of the uncovered rows.
"""

from typing import NamedTuple

import numpy as np

from consensum.coverage.compiled import Array, double_capacity, kernel, subroutine
from consensum.coverage.instance import Candidates, Instance, Pairs, find_covered_interval
from consensum.coverage.links import Links

# An interval is packed into one integer, `low << ROW_BITS | high`, so that one sort orders both ends.
ROW_BITS = 32
ROW_MASK = (1 << ROW_BITS) - 1
INITIAL_INTERVAL_CAPACITY = 1024


class CompactProblem(NamedTuple):
    """Column j covers the disjoint, sorted row intervals `low[i]:high[i]` for i in `start[j]:start[j + 1]`."""

    start: Array
    low: Array
    high: Array
    weight: Array  # of each row
    word_count: Array  # of each column
    candidate: Array  # each column's index in the instance


class _Levels(NamedTuple):
    """The distinct distances at which each concept can be covered, in compressed sparse rows."""

    start: Array  # the levels of concept c are `start[c]:start[c + 1]`
    distance: Array
    row_start: Array  # the rows of level i are `row_start[i]:row_start[i + 1]`


def estimate_compact_size(instance: Instance) -> int:
    """Return an upper bound on the number of rows and intervals that `build_compact_problem` creates."""
    return _count_rows_and_intervals(instance.pairs, instance.ancestors, instance.candidates)


def build_compact_problem(instance: Instance) -> CompactProblem:
    """Return the compact form of `instance`, with one column for each candidate."""
    candidates = instance.candidates
    start, low, high, weight = _build_arrays(instance.pairs, instance.descendants, candidates, _build_levels(instance))
    return CompactProblem(start, low, high, weight, candidates.word_count, np.arange(len(instance)))


def compute_uncovered_weights(problem: CompactProblem, columns: Array) -> Array:
    """Return the weight of each row, or 0 where one of `columns` covers it."""
    return np.where(count_covering_columns(problem, columns) == 0, problem.weight, 0.0)


@kernel
def compute_column_sums(problem: CompactProblem, row_values: Array, prefix_sums: Array, column_sums: Array) -> None:
    """Fill `prefix_sums` from `row_values`, and `column_sums` with the sum over the rows that each column covers."""
    total = 0.0
    prefix_sums[0] = total
    for row in range(len(row_values)):
        total += row_values[row]
        prefix_sums[row + 1] = total
    low = problem.low
    high = problem.high
    interval = np.uint64(0)  # an unsigned index needs no check for negative values
    for column in range(len(column_sums)):
        total = 0.0
        end = np.uint64(problem.start[column + 1])
        while interval < end:
            total += prefix_sums[high[interval]] - prefix_sums[low[interval]]
            interval += np.uint64(1)
        column_sums[column] = total


@kernel
def count_covering_columns(problem: CompactProblem, columns: Array) -> Array:
    """Return, for each row, how many of `columns` cover it."""
    counts = np.zeros(len(problem.weight) + 1, np.int64)
    for column in columns:
        for interval in range(problem.start[column], problem.start[column + 1]):
            counts[problem.low[interval]] += 1
            counts[problem.high[interval]] -= 1
    for row in range(1, len(counts)):
        counts[row] += counts[row - 1]
    return counts[:-1]


@kernel
def find_covering_columns(problem: CompactProblem, row: int) -> Array:
    """Return a mask of the columns that cover `row`."""
    covers_row = np.zeros(len(problem.word_count), np.bool_)
    for column in range(len(covers_row)):
        for interval in range(problem.start[column], problem.start[column + 1]):
            covers_row[column] |= problem.low[interval] <= row < problem.high[interval]
    return covers_row


def _build_levels(instance: Instance) -> _Levels:
    ancestors = instance.ancestors
    # A concept is its own nearest ancestor, so distance 0 marks the first level of each concept.
    first_links = np.flatnonzero((ancestors.distance == 0) | (np.diff(ancestors.distance, prepend=0) > 0))
    start = np.searchsorted(first_links, ancestors.start)
    row_counts = np.repeat(np.diff(instance.pairs.concept_start), np.diff(start))
    return _Levels(start, ancestors.distance[first_links], np.append(0, row_counts.cumsum()))


@kernel
def _count_rows_and_intervals(pairs: Pairs, ancestors: Links, candidates: Candidates) -> int:
    concept_count = len(pairs.concept_depth)
    mention_counts = np.zeros(concept_count, np.int64)
    for pair in candidates.pair:
        mention_counts[pairs.concept[pair]] += 1
    total = 0
    for concept in range(concept_count):
        # A mention of an ancestor adds one interval to each level at that distance or beyond: farthest link first.
        level_count = 0
        for link in range(ancestors.start[concept + 1] - 1, ancestors.start[concept] - 1, -1):
            if level_count == 0 or ancestors.distance[link] != ancestors.distance[link + 1]:
                level_count += 1
            total += level_count * mention_counts[ancestors.concept[link]]
        total += level_count * (pairs.concept_start[concept + 1] - pairs.concept_start[concept])
    return total


@kernel
def _build_arrays(
    pairs: Pairs, descendants: Links, candidates: Candidates, levels: _Levels
) -> tuple[Array, Array, Array, Array]:
    """Return `start`, `low`, `high` and `weight` of the `CompactProblem`."""
    start = np.zeros(len(candidates.start), np.int64)
    intervals = np.empty(INITIAL_INTERVAL_CAPACITY, np.int64)
    for column in range(len(start) - 1):
        end = start[column]
        for pair in candidates.pair[candidates.start[column] : candidates.start[column + 1]]:
            ancestor = pairs.concept[pair]
            for link in range(descendants.start[ancestor], descendants.start[ancestor + 1]):
                concept = descendants.concept[link]
                low, high = find_covered_interval(pairs, concept, pairs.sentiment[pair])
                for level in range(levels.start[concept], levels.start[concept + 1]):
                    if high > low and levels.distance[level] >= descendants.distance[link]:
                        if end == len(intervals):
                            intervals = double_capacity(intervals)
                        row_offset = levels.row_start[level] - pairs.concept_start[concept]
                        intervals[end] = (low + row_offset) << ROW_BITS | (high + row_offset)
                        end += 1
        column_intervals = intervals[start[column] : end]
        _sort_in_place(column_intervals)
        start[column + 1] = start[column] + _merge_intervals(column_intervals)
    low_rows = np.empty(start[-1], np.uint32)
    high_rows = np.empty(start[-1], np.uint32)
    for interval in range(start[-1]):
        low_rows[interval] = intervals[interval] >> ROW_BITS
        high_rows[interval] = intervals[interval] & ROW_MASK
    return start, low_rows, high_rows, _compute_row_weights(pairs, levels)


@subroutine
def _compute_row_weights(pairs: Pairs, levels: _Levels) -> Array:
    """Weight each row by its pair's weight times the distance from its level to the next level or the root."""
    weight = np.empty(levels.row_start[-1])
    for concept in range(len(pairs.concept_depth)):
        for level in range(levels.start[concept], levels.start[concept + 1]):
            is_last_level = level + 1 == levels.start[concept + 1]
            next_distance = pairs.concept_depth[concept] if is_last_level else levels.distance[level + 1]
            row_offset = levels.row_start[level] - pairs.concept_start[concept]
            for pair in range(pairs.concept_start[concept], pairs.concept_start[concept + 1]):
                weight[pair + row_offset] = pairs.weight[pair] * (next_distance - levels.distance[level])
    return weight


@subroutine
def _merge_intervals(intervals: Array) -> int:
    """Merge sorted, packed intervals that overlap or touch into the front of `intervals`, and return their count."""
    count = 0
    for index in range(len(intervals)):
        interval = intervals[index]
        if count > 0 and interval >> ROW_BITS <= intervals[count - 1] & ROW_MASK:
            previous = intervals[count - 1]
            intervals[count - 1] = max(previous, (previous & ~ROW_MASK) | (interval & ROW_MASK))
        else:
            intervals[count] = interval
            count += 1
    return count


@subroutine
def _sort_in_place(values: Array) -> None:
    """Run Shell sort. Numba's sort allocates on each call, which costs more than sorting a few values."""
    gap = len(values)
    while gap > 1:
        gap = max(gap * 4 // 11, 1)
        for index in range(gap, len(values)):
            value = values[index]
            position = index
            while position >= gap and values[position - gap] > value:
                values[position] = values[position - gap]
                position -= gap
            values[position] = value

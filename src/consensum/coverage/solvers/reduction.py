"""Reductions of the compact problem: removal of columns, and merging of rows."""

from typing import NamedTuple

import numpy as np

from consensum.coverage.compact import CompactProblem, compute_column_sums, count_covering_columns
from consensum.coverage.compiled import Array, kernel, subroutine

SIGNATURE_LENGTH = 4  # in 64-bit integers
SIGNATURE_BITS = 64 * SIGNATURE_LENGTH
MAX_COMPARISONS = 100_000_000
MIN_COMPARISONS_PER_COLUMN = 64


class Restriction(NamedTuple):
    """A problem restricted to a subset of its columns."""

    problem: CompactProblem
    unreachable_weight: float  # of the rows that no remaining column covers
    row_map: Array  # each original row's new index, or -1 if it was removed


def restrict_problem(problem: CompactProblem, columns: Array, weight: Array) -> Restriction:
    """Restrict `problem` to `columns`, with `weight` as the row weights.

    Rows that are unreachable or have weight 0 are removed. Adjacent rows that no interval separates are merged.
    """
    start, low, high, merged_weight, unreachable_weight, row_map = _restrict_arrays(problem, columns, weight)
    word_count = problem.word_count[columns]
    restricted = CompactProblem(start, low, high, merged_weight, word_count, problem.candidate[columns])
    return Restriction(restricted, unreachable_weight, row_map)


@kernel
def merge_row_values(row_values: Array, row_map: Array, merged_row_count: int) -> Array:
    """Return the sum of `row_values` for each merged row."""
    merged_values = np.zeros(merged_row_count)
    for row in range(len(row_map)):
        if row_map[row] >= 0:
            merged_values[row_map[row]] += row_values[row]
    return merged_values


def find_undominated_columns(problem: CompactProblem) -> Array:
    """Return the sorted columns that cover some weight and for which no dominating column was found.

    A column dominates another if it covers all of its rows with no more words. Of equal columns, the first is kept.
    """
    covered_weights = np.empty(len(problem.word_count))
    compute_column_sums(problem, problem.weight, np.empty(len(problem.weight) + 1), covered_weights)
    order = np.lexsort((problem.word_count, -covered_weights))
    return np.sort(_filter_dominated_columns(problem, order[covered_weights[order] > 0]))


@kernel
def _restrict_arrays(
    problem: CompactProblem, columns: Array, weight: Array
) -> tuple[Array, Array, Array, Array, float, Array]:
    """Return the new `start`, `low`, `high` and `weight`, the unreachable weight, and the row map."""
    row_count = len(weight)
    cover_counts = count_covering_columns(problem, columns)
    is_boundary = np.zeros(row_count + 1, np.bool_)
    max_interval_count = 0
    for column in columns:
        for interval in range(problem.start[column], problem.start[column + 1]):
            is_boundary[problem.low[interval]] = True
            is_boundary[problem.high[interval]] = True
            max_interval_count += 1

    row_map = np.empty(row_count, np.int64)
    boundary_map = np.empty(row_count + 1, np.uint32)  # the number of merged rows before each original row
    merged_row_count = 0
    unreachable_weight = 0.0
    starts_new_row = True
    for row in range(row_count):
        boundary_map[row] = merged_row_count
        row_map[row] = -1
        starts_new_row |= is_boundary[row]
        if not cover_counts[row]:
            unreachable_weight += weight[row]
        elif weight[row] > 0:
            if starts_new_row:
                merged_row_count += 1
            row_map[row] = merged_row_count - 1
            starts_new_row = False
    boundary_map[-1] = merged_row_count

    start = np.zeros(len(columns) + 1, np.int64)
    low = np.empty(max_interval_count, np.uint32)
    high = np.empty(max_interval_count, np.uint32)
    interval_count = 0
    for index in range(len(columns)):
        column = columns[index]
        for interval in range(problem.start[column], problem.start[column + 1]):
            new_low = boundary_map[problem.low[interval]]
            new_high = boundary_map[problem.high[interval]]
            if interval_count > start[index] and high[interval_count - 1] == new_low:
                high[interval_count - 1] = new_high
            elif new_high > new_low:
                low[interval_count] = new_low
                high[interval_count] = new_high
                interval_count += 1
        start[index + 1] = interval_count
    merged_weight = merge_row_values(weight, row_map, merged_row_count)
    return start, low[:interval_count], high[:interval_count], merged_weight, unreachable_weight, row_map


@kernel
def _filter_dominated_columns(problem: CompactProblem, columns: Array) -> Array:
    """Return the `columns` that none of the first kept columns dominates. `columns` is sorted by covered weight.

    A signature has one bit for each of `SIGNATURE_BITS` evenly spaced rows, set if the column covers that row.
    Only a column whose signature is a superset can dominate, which rules out most comparisons.
    """
    row_count = len(problem.weight)
    max_dominators = max(MIN_COMPARISONS_PER_COLUMN, MAX_COMPARISONS // max(len(columns), 1))
    kept_columns = np.empty(len(columns), np.int64)
    kept_count = 0
    signatures = np.zeros((min(len(columns), max_dominators) + 1, SIGNATURE_LENGTH), np.int64)
    signature = signatures[-1]  # of the current column
    for column in columns:
        for block in range(SIGNATURE_LENGTH):
            signature[block] = 0
        for interval in range(problem.start[column], problem.start[column + 1]):
            low_bit = (np.int64(problem.low[interval]) * SIGNATURE_BITS + row_count - 1) // row_count
            high_bit = (np.int64(problem.high[interval]) * SIGNATURE_BITS + row_count - 1) // row_count
            for bit in range(low_bit, high_bit):
                signature[bit >> 6] |= 1 << (bit & 63)
        is_dominated = False
        for index in range(min(kept_count, max_dominators)):
            uncovered_bits = 0
            for block in range(SIGNATURE_LENGTH):
                uncovered_bits |= signature[block] & ~signatures[index, block]
            if not uncovered_bits and _dominates_column(problem, kept_columns[index], column):
                is_dominated = True
                break
        if not is_dominated:
            if kept_count < max_dominators:
                for block in range(SIGNATURE_LENGTH):
                    signatures[kept_count, block] = signature[block]
            kept_columns[kept_count] = column
            kept_count += 1
    return kept_columns[:kept_count]


@subroutine
def _dominates_column(problem: CompactProblem, dominator: int, column: int) -> bool:
    """Return True if `dominator` covers every row of `column` with no more words."""
    if problem.word_count[dominator] > problem.word_count[column]:
        return False
    outer = problem.start[dominator]
    outer_end = problem.start[dominator + 1]
    for inner in range(problem.start[column], problem.start[column + 1]):
        while outer < outer_end and problem.high[outer] < problem.high[inner]:
            outer += 1
        if outer == outer_end or problem.low[outer] > problem.low[inner]:
            return False
    return True

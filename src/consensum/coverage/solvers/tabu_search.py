"""Tabu search over additions, removals and swaps of columns. From an empty selection, its first moves are greedy."""

from typing import NamedTuple

import numpy as np

from consensum.coverage.compact import CompactProblem, compute_column_sums
from consensum.coverage.compiled import Array, kernel, subroutine

NO_COLUMN = -1
# A linear congruential generator varies the tie-breaking and the tabu tenures.
LCG_MULTIPLIER = 1103515245
LCG_INCREMENT = 12345
LCG_MASK = 0x7FFFFFFF
# A column that was just moved is tabu for this many moves, plus a pseudo-random number.
MIN_TENURE_AFTER_REMOVAL = 4
MIN_TENURE_AFTER_ADDITION = 2


class _Runs(NamedTuple):
    """A partition of the rows into runs. Within a run, all rows that are covered exactly once have the same column."""

    start: Array  # the rows of run r are `start[r]:start[r + 1]`
    column: Array  # of each run, or `NO_COLUMN`
    run_of_row: Array
    exclusive_prefix_sums: Array  # over the rows, of the weight that is covered exactly once


@kernel
def run_tabu_search(
    problem: CompactProblem,
    initial_columns: Array,
    k: int,
    max_words: int,
    word_price: float,
    max_stalled_moves: int,
    max_moves: int,
) -> tuple[Array, float, int]:
    """Return the best selection found, its cost, and the number of moves made.

    The search stops after `max_moves`, or after more than `max_stalled_moves` in a row without a new best cost.
    Moves are scored with a penalty of `word_price` for each word, so that two short columns can replace a long one.
    """
    row_count = len(problem.weight)
    column_count = len(problem.word_count)
    cover_counts = np.zeros(row_count, np.int32)
    column_index_sums = np.zeros(row_count, np.int32)  # identifies the covering column where there is exactly one
    uncovered_weights = np.empty(row_count)
    prefix_sums = np.empty(row_count + 1)
    runs = _Runs(
        np.empty(row_count + 2, np.int32),
        np.empty(row_count + 2, np.int32),
        np.empty(row_count + 1, np.int32),
        np.zeros(row_count + 1),
    )
    gains = np.empty(column_count)
    losses = np.zeros(column_count)
    overlaps = np.zeros(column_count)
    swap_partners = np.empty(2 * row_count + 2, np.int32)
    tabu_until = np.zeros(column_count, np.int64)

    selection = np.empty(column_count + 1, np.int64)
    selected_count = 0
    remaining_words = max_words
    for column in initial_columns:
        selection[selected_count] = column
        selected_count += 1
        remaining_words -= problem.word_count[column]
        _update_cover(problem, column, 1, cover_counts, column_index_sums)

    best_selection = initial_columns.copy()
    best_cost = np.inf
    move_count = 0
    stalled_moves = 0
    random_state = LCG_INCREMENT + 7 * len(initial_columns)
    while True:
        selected = selection[:selected_count]
        run_count = _partition_rows(problem.weight, cover_counts, column_index_sums, uncovered_weights, runs)
        compute_column_sums(problem, uncovered_weights, prefix_sums, gains)
        cost = prefix_sums[row_count]
        stalled_moves += 1
        if cost < best_cost:
            best_selection = selected.copy()
            best_cost = cost
            stalled_moves = 0
        if cost == 0 or stalled_moves > max_stalled_moves or move_count >= max_moves:
            return best_selection, best_cost, move_count

        move_count += 1
        random_state = (random_state * LCG_MULTIPLIER + LCG_INCREMENT) & LCG_MASK
        first_column = (random_state >> 8) % column_count if stalled_moves else 0
        _compute_losses(selected, problem.word_count, word_price, runs, run_count, losses)
        _sort_by_loss(selected, losses)
        added, removed = _find_best_move(
            problem,
            runs,
            selected,
            gains,
            losses,
            tabu_until,
            overlaps,
            swap_partners,
            selected_count < k,
            remaining_words,
            word_price,
            cost,
            best_cost,
            move_count,
            first_column,
        )
        if removed != NO_COLUMN:
            for index in range(selected_count):
                if selection[index] == removed:
                    selection[index] = selection[selected_count - 1]
            selected_count -= 1
            remaining_words += problem.word_count[removed]
            tabu_until[removed] = move_count + MIN_TENURE_AFTER_REMOVAL + (random_state >> 12) % 8
            _update_cover(problem, removed, -1, cover_counts, column_index_sums)
        if added != NO_COLUMN:
            random_tenure = (random_state >> 16) % (2 + selected_count // 4)
            tabu_until[added] = move_count + MIN_TENURE_AFTER_ADDITION + random_tenure
            selection[selected_count] = added
            selected_count += 1
            remaining_words -= problem.word_count[added]
            _update_cover(problem, added, 1, cover_counts, column_index_sums)


@subroutine
def _update_cover(
    problem: CompactProblem, column: int, sign: int, cover_counts: Array, column_index_sums: Array
) -> None:
    """Record that `column` is added (`sign` = 1) or removed (`sign` = -1)."""
    for interval in range(problem.start[column], problem.start[column + 1]):
        for row in range(problem.low[interval], problem.high[interval]):
            cover_counts[row] += sign
            column_index_sums[row] += sign * column


@subroutine
def _partition_rows(
    row_weights: Array, cover_counts: Array, column_index_sums: Array, uncovered_weights: Array, runs: _Runs
) -> int:
    """Fill `uncovered_weights` and `runs`, and return the number of runs."""
    run_count = 0
    run_column = NO_COLUMN
    exclusive_weight = 0.0
    for row in range(len(row_weights)):
        weight = row_weights[row]
        is_exclusive = cover_counts[row] == 1
        uncovered_weights[row] = weight if cover_counts[row] == 0 else 0.0
        if (is_exclusive and column_index_sums[row] != run_column) or row == 0:
            run_column = column_index_sums[row] if is_exclusive else NO_COLUMN
            runs.start[run_count] = row
            runs.column[run_count] = run_column
            run_count += 1
        exclusive_weight += weight if is_exclusive else 0.0
        runs.exclusive_prefix_sums[row + 1] = exclusive_weight
        runs.run_of_row[row] = run_count - 1
    runs.start[run_count] = len(row_weights)
    return run_count


@subroutine
def _compute_losses(
    selected: Array, word_counts: Array, word_price: float, runs: _Runs, run_count: int, losses: Array
) -> None:
    """Set the loss of each selected column: the weight that only it covers, minus the price of its words."""
    for column in selected:
        losses[column] = -word_price * word_counts[column]
    prefix_sums = runs.exclusive_prefix_sums
    for run in range(run_count):
        if runs.column[run] != NO_COLUMN:
            losses[runs.column[run]] += prefix_sums[runs.start[run + 1]] - prefix_sums[runs.start[run]]


@subroutine
def _sort_by_loss(selected: Array, losses: Array) -> None:
    """Sort `selected` in place by ascending loss. Insertion sort is fast here, since one move changes little."""
    for index in range(1, len(selected)):
        column = selected[index]
        position = index
        while position and losses[selected[position - 1]] > losses[column]:
            selected[position] = selected[position - 1]
            position -= 1
        selected[position] = column


@subroutine
def _find_best_move(
    problem: CompactProblem,
    runs: _Runs,
    selected: Array,
    gains: Array,
    losses: Array,
    tabu_until: Array,
    overlaps: Array,
    swap_partners: Array,
    is_below_k: bool,
    remaining_words: int,
    word_price: float,
    cost: float,
    best_cost: float,
    move_count: int,
    first_column: int,
) -> tuple[int, int]:
    """Return the column to add and the column to remove in the admissible move of highest score.

    Either may be `NO_COLUMN`. A tabu move is admissible if it beats `best_cost` (the aspiration criterion). Columns are
    scanned cyclically from `first_column`, and the first of equal moves wins. `selected` is sorted by loss.
    `overlaps`, which is all 0 between calls, and `swap_partners` are scratch buffers.
    """
    column_count = len(problem.word_count)
    prefix_sums = runs.exclusive_prefix_sums
    best_score = -np.inf
    added = NO_COLUMN
    removed = NO_COLUMN
    if word_price > 0 and len(selected) and tabu_until[selected[0]] <= move_count:
        removed = selected[0]
        best_score = -losses[removed]
    for offset in range(column_count):
        column = first_column + offset
        if column >= column_count:
            column -= column_count
        net_gain = gains[column] - word_price * problem.word_count[column]
        if gains[column] <= 0 or (word_price == 0 and net_gain <= best_score):
            continue
        beats_best_cost = cost - gains[column] < best_cost
        if tabu_until[column] > move_count and not beats_best_cost:
            continue

        # Score the addition. Without a word price, no swap scores higher than a feasible addition.
        excess_words = problem.word_count[column] - remaining_words
        can_add = is_below_k and excess_words <= 0
        if can_add and (net_gain > best_score or (beats_best_cost and added == NO_COLUMN)):
            best_score = net_gain
            added = column
            removed = NO_COLUMN
        if len(selected) == 0 or (can_add and word_price == 0):
            continue

        # Skip the swaps if an upper bound on their scores is too low.
        total_overlap = 0.0
        for interval in range(problem.start[column], problem.start[column + 1]):
            total_overlap += prefix_sums[problem.high[interval]] - prefix_sums[problem.low[interval]]
        if net_gain + total_overlap - losses[selected[0]] <= best_score:
            continue

        # The partners are the columns whose exclusive rows `column` overlaps, and the removable column of least loss.
        partner_count = 0
        for interval in range(problem.start[column], problem.start[column + 1]):
            low = problem.low[interval]
            high = problem.high[interval]
            for run in range(runs.run_of_row[low], runs.run_of_row[high - 1] + 1):
                partner = runs.column[run]
                if partner >= 0:
                    overlap_start = max(low, runs.start[run])
                    overlap_end = min(high, runs.start[run + 1])
                    overlaps[partner] += prefix_sums[overlap_end] - prefix_sums[overlap_start]
                    swap_partners[partner_count] = partner
                    partner_count += 1
        for index in range(len(selected)):
            if tabu_until[selected[index]] <= move_count and problem.word_count[selected[index]] >= excess_words:
                swap_partners[partner_count] = selected[index]
                partner_count += 1
                break

        # Score the swaps.
        for index in range(partner_count):
            partner = swap_partners[index]
            partner_words = problem.word_count[partner]
            cost_reduction = gains[column] + overlaps[partner] - losses[partner] - word_price * partner_words
            score = net_gain + overlaps[partner] - losses[partner]
            is_tabu = max(tabu_until[partner], tabu_until[column]) > move_count
            is_admissible = not is_tabu or cost - cost_reduction < best_cost
            if score > best_score and is_admissible and partner_words >= excess_words:
                best_score = score
                added = column
                removed = partner
            overlaps[partner] = 0.0
    return added, removed

"""Lower bounds by Lagrangian relaxation, maximized with the volume algorithm (Barahona and Anbil, 2000).

Each row has a multiplier between 0 and its weight, and a column's value is the sum of its rows' multipliers. The cost
is at least the sum of all multipliers minus the highest total value of a fractional selection within the limits.
"""

from typing import NamedTuple

import numpy as np

from consensum.coverage.compact import CompactProblem, compute_column_sums
from consensum.coverage.compiled import Array, kernel, subroutine
from consensum.coverage.instance import UNLIMITED
from consensum.coverage.solvers.bounds import BOUND_TOLERANCE

# The step factor grows after each step that improves the bound, and decays after several in a row that do not.
INITIAL_STEP_FACTOR = 0.3
MIN_STEP_FACTOR = 1e-3
MAX_STEP_FACTOR = 2.0
STEP_FACTOR_GROWTH = 1.1
STEP_FACTOR_DECAY = 0.66
FAILURES_PER_DECAY = 10
# The weight of the latest step in the running averages decays if an interval of steps closes too little of the gap.
INITIAL_AVERAGING_RATE = 0.1
MIN_AVERAGING_RATE = 0.005
AVERAGING_RATE_DECAY = 0.7
PROGRESS_INTERVAL = 50
MIN_RELATIVE_PROGRESS = 0.1

COUNT_WEIGHT_STEP = 0.1
BASE_STEP_SCALE = 0.05  # times a row's weight; lets a multiplier of 0 increase
MIN_SQUARED_NORM = 1e-12
MIN_COLUMN_SIZE = 1e-9
FULL_LOAD = 1 - 1e-12  # the knapsack's capacity, with a tolerance for rounding errors


class Relaxation(NamedTuple):
    """The best Lagrangian bound found, with the dual values that give it and an averaged primal solution."""

    lower_bound: float
    multipliers: Array
    reduced_costs: Array  # what selecting a column adds to the bound; if negative, minus what excluding it adds
    column_fractions: Array  # a near-optimal fractional selection
    uncovered_fractions: Array  # 1 minus each row's fractional cover
    word_price: float  # the dual value of the word limit
    count_weight: float  # the weight of the count limit in the surrogate constraint
    step_count: int


@kernel
def maximize_lagrangian_bound(
    problem: CompactProblem,
    row_scales: Array,
    initial_multipliers: Array,
    k: int,
    max_words: int,
    count_weight: float,
    target: float,
    max_steps: int,
) -> tuple[float, Array, Array, Array, Array, float, float, int]:
    """Ascend until the bound proves the cost `target`, stalls or takes `max_steps`. Return the `Relaxation` fields.

    The two limits form one surrogate constraint: the count has weight `count_weight`, and the words have the rest.
    """
    row_count = len(row_scales)
    column_count = len(problem.word_count)
    best_multipliers = initial_multipliers.copy()
    trial_multipliers = initial_multipliers.copy()
    average_subgradient = np.zeros(row_count)
    direction = np.zeros(row_count)
    prefix_sums = np.empty(row_count + 1)
    row_cover = np.zeros(row_count + 1)
    values = np.empty(column_count)
    sizes = np.empty(column_count)
    column_fractions = np.zeros(column_count)
    reduced_costs = np.zeros(column_count)
    ratios = np.empty(column_count + 1)
    selection = np.empty(column_count + 1, np.int64)

    has_both_limits = k < UNLIMITED and max_words < UNLIMITED
    if not has_both_limits:
        count_weight = 1.0 if max_words >= UNLIMITED else 0.0
    word_capacity = max(max_words, 1)
    best_count_weight = count_weight
    count_weight_gradient = 0.0
    best_bound = -np.inf
    previous_interval_bound = -np.inf
    word_price = 0.0
    step_factor = INITIAL_STEP_FACTOR
    averaging_rate = INITIAL_AVERAGING_RATE
    failure_count = 0
    step = 0
    while step < max_steps:
        # Solve the subproblem at the trial multipliers.
        if has_both_limits or step == 0:
            for column in range(column_count):
                size = count_weight / k + (1 - count_weight) * problem.word_count[column] / word_capacity
                sizes[column] = max(size, MIN_COLUMN_SIZE)
        compute_column_sums(problem, trial_multipliers, prefix_sums, values)
        selected_count, last_fraction, capacity_price = _solve_fractional_knapsack(values, sizes, ratios, selection)

        # Compute its bound, and add its solution to the running averages.
        bound = prefix_sums[row_count] - capacity_price
        rate = max(averaging_rate, 1 / (step + 1))
        count_weight_gradient *= 1 - rate
        for column in range(column_count):
            column_fractions[column] *= 1 - rate
        for index in range(selected_count):
            column = selection[index]
            fraction = last_fraction if index == selected_count - 1 else 1.0
            bound -= values[column] - capacity_price * sizes[column]
            column_fractions[column] += rate * fraction
            count_weight_gradient += rate * fraction * (1 / k - problem.word_count[column] / word_capacity)
            for interval in range(problem.start[column], problem.start[column + 1]):
                row_cover[problem.low[interval]] += fraction
                row_cover[problem.high[interval]] -= fraction
        _accumulate_in_place(row_cover)
        step += 1

        # Accept or reject the trial multipliers.
        if bound > best_bound:
            best_bound = bound
            best_multipliers, trial_multipliers = trial_multipliers, best_multipliers
            best_count_weight = count_weight
            word_price = capacity_price * (1 - count_weight) / word_capacity
            for column in range(column_count):
                reduced_costs[column] = capacity_price * sizes[column] - values[column]
            failure_count = 0
            step_factor = min(step_factor * STEP_FACTOR_GROWTH, MAX_STEP_FACTOR)
        else:
            failure_count += 1
            if failure_count % FAILURES_PER_DECAY == 0:
                step_factor *= STEP_FACTOR_DECAY

        # Stop, or step from the best multipliers to the next trial.
        _update_direction(problem.weight, row_scales, best_multipliers, row_cover, rate, average_subgradient, direction)
        squared_norm = _compute_dot_product(direction, average_subgradient)
        proves_target = best_bound > target - 1 + BOUND_TOLERANCE
        if proves_target or squared_norm < MIN_SQUARED_NORM or step_factor < MIN_STEP_FACTOR:
            break
        if step % PROGRESS_INTERVAL == 0:
            if best_bound - previous_interval_bound < MIN_RELATIVE_PROGRESS * (target - best_bound):
                averaging_rate = max(averaging_rate * AVERAGING_RATE_DECAY, MIN_AVERAGING_RATE)
            previous_interval_bound = best_bound
        step_size = step_factor * (target - best_bound) / squared_norm
        for row in range(row_count):
            multiplier = best_multipliers[row] + step_size * direction[row]
            trial_multipliers[row] = min(max(multiplier, 0.0), problem.weight[row])
        if has_both_limits:
            count_weight = best_count_weight + COUNT_WEIGHT_STEP * step_factor * count_weight_gradient
            count_weight = min(max(count_weight, 0.0), 1.0)
    return (
        best_bound,
        best_multipliers,
        reduced_costs,
        column_fractions,
        average_subgradient,
        word_price,
        best_count_weight,
        step,
    )


@subroutine
def _solve_fractional_knapsack(
    values: Array, sizes: Array, ratios: Array, selection: Array
) -> tuple[int, float, float]:
    """Fill a knapsack of capacity 1, writing the columns to `selection` by descending value / size in `ratios`.

    Return their count, the fraction of the last that fits, and its ratio, or 0 if the knapsack is not full.
    """
    count = 0
    load = 0.0
    critical_ratio = 0.0
    for column in range(len(values)):
        if values[column] > critical_ratio * sizes[column]:
            ratio = values[column] / sizes[column]
            position = count
            while position and ratios[position - 1] < ratio:
                ratios[position] = ratios[position - 1]
                selection[position] = selection[position - 1]
                position -= 1
            ratios[position] = ratio
            selection[position] = column
            count += 1
            load += sizes[column]
            while load - sizes[selection[count - 1]] >= FULL_LOAD:
                count -= 1
                load -= sizes[selection[count]]
            if load >= FULL_LOAD:
                critical_ratio = ratios[count - 1]
    last_fraction = 1 - (load - 1) / sizes[selection[count - 1]] if load > 1 else 1.0
    return count, last_fraction, critical_ratio


@subroutine
def _accumulate_in_place(values: Array) -> None:
    """Replace `values` by their cumulative sums."""
    total = 0.0
    for index in range(len(values)):
        total += values[index]
        values[index] = total


@subroutine
def _update_direction(
    row_weights: Array,
    row_scales: Array,
    multipliers: Array,
    row_cover: Array,
    averaging_rate: float,
    average_subgradient: Array,
    direction: Array,
) -> None:
    """Average in the subgradient `1 - row_cover`, set `direction` to its scaled projection, and reset `row_cover`."""
    for row in range(len(row_scales)):
        gradient = (1 - averaging_rate) * average_subgradient[row] + averaging_rate * (1 - row_cover[row])
        average_subgradient[row] = gradient
        is_feasible = (multipliers[row] < row_weights[row]) if gradient > 0 else (multipliers[row] > 0)
        projected_gradient = gradient if is_feasible else 0.0
        direction[row] = projected_gradient * (BASE_STEP_SCALE * row_scales[row] + multipliers[row])
        row_cover[row] = 0.0
    row_cover[-1] = 0.0


@subroutine
def _compute_dot_product(left: Array, right: Array) -> float:
    """Use four independent partial sums: they pipeline well and, unlike BLAS, round identically on every processor."""
    sum0 = sum1 = sum2 = sum3 = 0.0
    unrolled_length = len(left) & ~3
    for index in range(0, unrolled_length, 4):
        sum0 += left[index] * right[index]
        sum1 += left[index + 1] * right[index + 1]
        sum2 += left[index + 2] * right[index + 2]
        sum3 += left[index + 3] * right[index + 3]
    for index in range(unrolled_length, len(left)):
        sum0 += left[index] * right[index]
    return sum0 + sum1 + sum2 + sum3

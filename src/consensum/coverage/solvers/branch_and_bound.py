"""Branch and bound on the compact problem, with Lagrangian lower bounds and tabu search as the primal heuristic."""

import heapq
import itertools
import math
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from consensum.coverage.compact import CompactProblem, find_covering_columns
from consensum.coverage.compiled import Array
from consensum.coverage.instance import Limits, Solution
from consensum.coverage.solvers.bounds import BOUND_TOLERANCE, round_up_bound
from consensum.coverage.solvers.lagrangian import Relaxation, maximize_lagrangian_bound
from consensum.coverage.solvers.node import Node
from consensum.coverage.solvers.reduction import find_undominated_columns
from consensum.coverage.solvers.tabu_search import run_tabu_search

ROOT_ROUNDS = ((100, 1), (300, 2), (1000, 8), (1500, 16))  # (relaxation steps, tabu search restarts)
MIN_RELAXATION_STEPS = 20
NODE_RELAXATION_STEPS = 120

# The Python overhead of one call, in units of work.
RELAXATION_OVERHEAD = 150_000
TABU_SEARCH_OVERHEAD = 15_000
PASSES_PER_TABU_MOVE = 3

# Tabu search may make one move for each column that it can select, plus a number that depends on the node's size.
EXTRA_MOVES_WORK = 300_000_000
MIN_EXTRA_MOVES = 10
BASE_STALLED_MOVES = 20

# Restarts search a core problem: the columns in the support of the relaxation, then those of least reduced cost.
BASE_CORE_SIZE = 150
CORE_SIZE_PER_SELECTED = 8
MIN_SUPPORT_FRACTION = 0.01
SUPPORT_PRIORITY = 1e6

MIN_ROW_FRACTIONALITY = 0.15  # for branching on a row instead of a column
NEARLY_SELECTED_FRACTION = 0.9
NEARLY_SELECTED_PRIORITY = 0.01


class _OpenNode(NamedTuple):
    """A heap entry. Of two nodes with the same bound, the older is expanded first."""

    lower_bound: float
    sequence_number: int
    node: Node


class BranchAndBound:
    """The state of a search: the incumbent, the open nodes, and the `work` done, in rows and intervals visited."""

    def __init__(self, problem: CompactProblem, limits: Limits, deadline: float = math.inf) -> None:
        """Remove dominated columns, and start from the greedy selection."""
        self.deadline = deadline
        self.work = 0
        self.best_selection: tuple[int, ...] = ()
        self.best_cost = float(problem.weight.sum())
        self.open_nodes: list[_OpenNode] = []
        self._sequence_numbers = itertools.count()
        self._rng = np.random.default_rng(0)
        root = Node(
            problem=problem,
            base_weights=problem.weight,
            multipliers=problem.weight,
            remaining_count=limits.k,
            remaining_words=limits.words,
        )
        is_undominated = np.zeros(root.column_count, bool)
        is_undominated[find_undominated_columns(problem)] = True
        self.root = root.keep_columns(is_undominated)
        self._run_local_search(self.root, np.empty(0, np.int64))

    @property
    def lower_bound(self) -> int:
        """A proved lower bound on the optimal cost."""
        bound = self.open_nodes[0].lower_bound if self.open_nodes else self.root.lower_bound
        return int(min(self.best_cost, round_up_bound(bound)))

    @property
    def is_optimal(self) -> bool:
        """Whether the incumbent is proved optimal."""
        return self.lower_bound >= self.best_cost

    @property
    def solution(self) -> Solution:
        """The incumbent and the lower bound."""
        return Solution(self.best_selection, int(self.best_cost), self.lower_bound)

    def tighten_root(self, max_work: int, keep_incumbent: bool = False) -> None:
        """Alternate relaxation, tabu search and reduced-cost fixing at the root, until `work` reaches `max_work`.

        With `keep_incumbent`, the incumbent's columns are not removed, so that it can serve as a warm start.
        """
        uncovered_share = (self.best_cost - self.root.fixed_cost) / max(self.root.base_weights.sum(), 1)
        self.root = replace(self.root, multipliers=self.root.base_weights * min(1.0, 2 * uncovered_share))
        for max_steps, restart_count in ROOT_ROUNDS:
            if self.is_optimal or self._is_budget_exhausted(max_work):
                return
            affordable_steps = max(MIN_RELAXATION_STEPS, (max_work - self.work) // (2 * self.root.size + 1))
            self.root, relaxation = self._solve_relaxation(self.root, min(max_steps, affordable_steps))
            self._search_core_problem(self.root, relaxation, restart_count, max_work)
            column_mask = self._find_unpruned_columns(self.root, relaxation)
            if keep_incumbent:
                column_mask |= np.isin(self.root.problem.candidate, self.best_selection)
            self.root = self.root.keep_columns(column_mask)

    def branch(self, max_work: int) -> None:
        """Repeatedly dive from the open node of least bound, until optimality or until `work` reaches `max_work`."""
        if not self.open_nodes:
            self._push_node(self.root)
        while not self.is_optimal and not self._is_budget_exhausted(max_work):
            node: Node | None = heapq.heappop(self.open_nodes).node
            while node is not None and not self._is_budget_exhausted(max_work):
                node = self._expand_node(node)
            if node is not None:
                self._push_node(node)
            elif not self.open_nodes:  # the tree is exhausted, so the incumbent's cost is the bound
                self._push_node(replace(self.root, relaxation_bound=self.best_cost))

    def _expand_node(self, node: Node) -> Node | None:
        """Bound and split `node`. Return the child to dive into, or None if `node` is pruned."""
        if not node.column_count:
            self._update_incumbent(node.fixed_selection, node.fixed_cost)
            return None
        if self._can_prune(node.lower_bound):
            return None
        node, relaxation = self._solve_relaxation(node, NODE_RELAXATION_STEPS)
        if self._can_prune(node.relaxation_bound):
            return None
        self._run_local_search(node, _round_selection(node, relaxation.column_fractions))
        column_mask = self._find_unpruned_columns(node, relaxation)
        bounds_if_excluded = node.fixed_cost + relaxation.lower_bound - relaxation.reduced_costs
        required_columns = np.flatnonzero(self._can_prune(bounds_if_excluded))
        if len(required_columns):
            return node.select_column(int(required_columns[0]), column_mask)
        likely_child, other_child = self._split_node(node, relaxation, column_mask)
        self._push_node(other_child)
        return likely_child

    def _split_node(self, node: Node, relaxation: Relaxation, column_mask: Array) -> tuple[Node, Node]:
        """Return the two children of `node`. The first is the one that the relaxation favors."""
        uncovered = np.clip(relaxation.uncovered_fractions, 0, 1)
        has_no_penalty = node.problem.weight == node.base_weights
        fractionality = np.where(has_no_penalty, np.minimum(uncovered, 1 - uncovered), 0.0)
        row = int(np.argmax(fractionality * np.sqrt(node.base_weights)))
        if fractionality[row] > MIN_ROW_FRACTIONALITY:
            # Many similar columns cover a row, and branching on the row excludes all of them at once.
            covered_child = node.require_row(row, self.best_cost, column_mask)
            uncovered_child = node.keep_columns(column_mask & ~find_covering_columns(node.problem, row))
            if uncovered[row] < 0.5:
                return covered_child, uncovered_child
            return uncovered_child, covered_child
        fractions = relaxation.column_fractions
        priorities = np.where(fractions < NEARLY_SELECTED_FRACTION, fractions, NEARLY_SELECTED_PRIORITY * fractions)
        column = int(np.argmax(priorities))
        other_columns = column_mask.copy()
        other_columns[column] = False
        return node.select_column(column, other_columns), node.keep_columns(other_columns)

    def _solve_relaxation(self, node: Node, max_steps: int) -> tuple[Node, Relaxation]:
        """Return `node` with its new bound and warm start, and the relaxation."""
        relaxation = Relaxation._make(
            maximize_lagrangian_bound(
                node.problem,
                node.base_weights,
                node.multipliers,
                node.remaining_count,
                node.remaining_words,
                node.count_weight,
                self.best_cost - node.fixed_cost,
                max_steps,
            )
        )
        self.work += relaxation.step_count * node.size + RELAXATION_OVERHEAD
        bound = max(node.relaxation_bound, node.fixed_cost + relaxation.lower_bound)
        bounded_node = replace(
            node, multipliers=relaxation.multipliers, count_weight=relaxation.count_weight, relaxation_bound=bound
        )
        return bounded_node, relaxation

    def _search_core_problem(self, node: Node, relaxation: Relaxation, restart_count: int, max_work: int) -> None:
        """Run tabu search on the core problem, from the rounded relaxation and then from random samples of it."""
        support_bonus = np.where(relaxation.column_fractions > MIN_SUPPORT_FRACTION, SUPPORT_PRIORITY, 0.0)
        ranking = np.argsort(relaxation.reduced_costs - support_bonus, kind="stable")
        is_in_core = np.zeros(len(ranking), bool)
        is_in_core[ranking[: BASE_CORE_SIZE + CORE_SIZE_PER_SELECTED * len(self.best_selection)]] = True
        core = node.keep_columns(is_in_core)
        fractions = relaxation.column_fractions[is_in_core]
        for restart in range(restart_count):
            if self.is_optimal or self._is_budget_exhausted(max_work):
                return
            priorities = fractions / self._rng.exponential(size=len(fractions)) if restart else fractions
            word_price = 0.0 if restart % 3 == 2 else relaxation.word_price  # every third restart ignores lengths
            max_stalled_moves = BASE_STALLED_MOVES + len(self.best_selection)
            self._run_local_search(core, _round_selection(core, priorities), word_price, max_stalled_moves)

    def _run_local_search(
        self, node: Node, initial_columns: Array, word_price: float = 0.0, max_stalled_moves: int = 0
    ) -> None:
        """Run tabu search and update the incumbent. With the defaults, it stops at the first local optimum."""
        extra_moves = max(MIN_EXTRA_MOVES, EXTRA_MOVES_WORK // (node.size + 1))
        max_moves = min(node.remaining_count, node.column_count) + extra_moves
        columns, cost, move_count = run_tabu_search(
            node.problem,
            initial_columns,
            node.remaining_count,
            node.remaining_words,
            word_price,
            max_stalled_moves,
            max_moves,
        )
        self.work += PASSES_PER_TABU_MOVE * (move_count + 1) * node.size + TABU_SEARCH_OVERHEAD
        selection = (*node.fixed_selection, *node.problem.candidate[columns].tolist())
        self._update_incumbent(selection, node.fixed_cost + cost)

    def _update_incumbent(self, selection: tuple[int, ...], cost: float) -> None:
        if cost < self.best_cost:
            self.best_selection = selection
            self.best_cost = cost

    def _find_unpruned_columns(self, node: Node, relaxation: Relaxation) -> Array:
        """Return a mask of the columns that can be in a better selection than the incumbent (reduced-cost fixing)."""
        bounds_if_selected = node.fixed_cost + relaxation.lower_bound + np.maximum(relaxation.reduced_costs, 0)
        return ~self._can_prune(bounds_if_selected)

    def _can_prune(self, lower_bound: float | Array) -> Array:
        """Return True where `lower_bound` exceeds `best_cost - 1`. Costs are integers, so none can be better."""
        return np.greater(lower_bound, self.best_cost - 1 + BOUND_TOLERANCE)

    def _push_node(self, node: Node) -> None:
        heapq.heappush(self.open_nodes, _OpenNode(node.lower_bound, next(self._sequence_numbers), node))

    def _is_budget_exhausted(self, max_work: int) -> bool:
        return self.work >= max_work or time.perf_counter() > self.deadline


def _round_selection(node: Node, priorities: Array) -> Array:
    """Return the columns of positive priority, highest first, up to the first that exceeds the limits of `node`."""
    ranking = np.argsort(-priorities, kind="stable")[: node.remaining_count]
    fits_budget = node.problem.word_count[ranking].cumsum() <= node.remaining_words
    return ranking[fits_budget & (priorities[ranking] > 0)]

"""The paper's integer linear program (section 4.2), a k-medians formulation."""

import numpy as np
lazy from scipy import sparse

from consensum.coverage.edges import build_edges
from consensum.coverage.instance import UNLIMITED, Instance, Limits, Solution
from consensum.coverage.solvers.bounds import round_up_bound
from consensum.coverage.solvers.greedy import solve_greedy
from consensum.coverage.solvers.program import Program, solve_program

MAX_EDGES = 3_000_000  # the backends need about 2 kB for each edge


def solve_ilp(instance: Instance, limits: Limits, backend: str, deadline: float) -> Solution:
    """Solve the k-medians program. Fall back on the greedy selection if there is no feasible point at `deadline`."""
    result = solve_program(build_k_medians_program(instance, limits, "ilp"), backend, deadline)
    if result.values is None:
        selection = solve_greedy(instance, limits, backend, deadline).chosen
    else:
        selection = tuple(np.flatnonzero(result.values[: len(instance)] > 0.5).tolist())
    cost = instance.compute_cost(selection)
    return Solution(selection, cost, min(cost, round_up_bound(result.lower_bound)), result.backend)


def build_k_medians_program(instance: Instance, limits: Limits, solver_name: str) -> Program:
    """Return the program whose variables are x for each candidate, y for each edge, and y for each root edge.

    The constraints are sum(y) = 1 for each pair, y <= x for each edge, then the two limits.
    """
    edges = build_edges(instance, solver_name, MAX_EDGES)
    weight = instance.pairs.weight
    candidate_count = len(instance)
    edge_count = len(edges.pair)
    pair_count = len(weight)
    edge_indices = np.arange(edge_count)
    edge_candidates = np.repeat(np.arange(candidate_count), np.diff(edges.start))
    assignment_block = sparse.coo_array(
        (np.ones(edge_count), (edges.pair, edge_indices)), shape=(pair_count, edge_count)
    )
    linking_block = sparse.coo_array(
        (-np.ones(edge_count), (edge_indices, edge_candidates)), shape=(edge_count, candidate_count)
    )
    limit_block = sparse.coo_array(np.stack([np.ones(candidate_count), instance.candidates.word_count]))
    blocks = [
        [None, assignment_block, sparse.eye_array(pair_count)],
        [linking_block, sparse.eye_array(edge_count), None],
        [limit_block, None, None],
    ]
    edge_costs = weight[edges.pair] * edges.distance
    root_edge_costs = weight * instance.compute_distances([])
    max_count = min(limits.k, candidate_count)
    # The paper requires exactly k candidates, which a word budget can make infeasible.
    min_count = max_count if limits.words == UNLIMITED else -np.inf
    return Program(
        costs=np.concatenate([np.zeros(candidate_count), edge_costs, root_edge_costs]),
        matrix=sparse.block_array(blocks, format="csr"),
        row_lower=np.concatenate([np.ones(pair_count), np.full(edge_count, -np.inf), [min_count, -np.inf]]),
        row_upper=np.concatenate([np.ones(pair_count), np.zeros(edge_count), [max_count, limits.words]]),
        binary_count=candidate_count,
        use_dual_simplex=True,
    )

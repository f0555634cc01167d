import json
from itertools import pairwise, product

import numpy as np
import pytest

from consensum.coverage.instance import Instance, Limits, Solution
from consensum.coverage.solve import SOLVER_FUNCTIONS, fill_solution, solve
from consensum.ontology.hierarchy import Hierarchy
from consensum.options import SOLVERS
from tests.coverage.random_cases import make_random_case

BACKENDS = ("gurobi", "highs")
OPTIMAL_SOLVERS = [("auto", "auto"), ("exact", "auto"), *product(("exact", "ilp"), BACKENDS)]
HEURISTIC_SOLVERS = [("rounding", "gurobi"), ("rounding", "highs"), ("greedy", "auto")]
DEWEY_ROOT = "$"


def build_dewey_hierarchy(dewey_paths):
    """Return a hierarchy in which the distance between two concepts is the minimum over their Dewey paths."""
    paths_by_concept = {concept: [path.split(".") for path in paths] for concept, paths in dewey_paths.items()}
    parents = {DEWEY_ROOT: []}
    for concept, paths in paths_by_concept.items():
        distance_by_ancestor = {DEWEY_ROOT: min(map(len, paths)) - 1}
        for ancestor, prefixes in paths_by_concept.items():
            distances = [
                len(path) - len(prefix) for path, prefix in product(paths, prefixes) if path[: len(prefix)] == prefix
            ]
            if distances and ancestor != concept:
                distance_by_ancestor[ancestor] = min(distances)
        for ancestor, distance in distance_by_ancestor.items():
            chain = [concept, *(f"{concept} {ancestor} {index}" for index in range(distance - 1)), ancestor]
            for child, parent in pairwise(chain):
                parents.setdefault(child, []).append(parent)
    return Hierarchy(parents)


def test_every_solver_option_has_a_function():
    assert tuple(SOLVER_FUNCTIONS) == SOLVERS


@pytest.mark.parametrize("seed", range(60))
def test_solve_agrees_with_brute_force(seed):
    case = make_random_case(seed)
    optimum = case.compute_optimum()
    for solver, backend in OPTIMAL_SOLVERS + HEURISTIC_SOLVERS:
        solution = solve(case.instance, case.limits, solver=solver, backend=backend)
        assert case.is_feasible(solution.chosen), (solver, backend)
        assert solution.cost == case.compute_reference_cost(solution.chosen), (solver, backend)
        assert solution.cost >= optimum >= (solution.lower_bound or 0), (solver, backend)
        if (solver, backend) in OPTIMAL_SOLVERS:
            assert solution.cost == solution.lower_bound == optimum, (solver, backend)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("solver", ["ilp", "exact"])
def test_solve_reproduces_published_optima(data_directory, solver, backend):
    checked_count = 0
    for line in (data_directory / "coverage/authors_instances.jsonl").read_text().splitlines():
        case = json.loads(line)
        hierarchy = build_dewey_hierarchy(case["dewey"])
        concepts = np.array([hierarchy.index[pair["concept"]] for pair in case["pairs"]])
        sentiments = np.array([pair["sentiment"] for pair in case["pairs"]])
        for run in case["runs"]:
            if run["method"] != "ilp":
                continue
            instance = Instance.build(
                hierarchy, concepts, sentiments, candidate_indices=np.arange(len(concepts)), epsilon=run["epsilon"]
            )
            solution = solve(instance, Limits(k=run["k"]), solver=solver, backend=backend)
            assert solution.cost == solution.lower_bound == run["cost"], (case["id"], run)
            assert solution.backend == backend or solver == "exact"
            checked_count += 1
    assert checked_count == 270


@pytest.mark.parametrize("k", [1, 3, 1000])
def test_fill_solution_pads_to_k_candidates(k):
    case = make_random_case(seed=0, max_candidates=100)
    last_candidate = len(case.instance) - 1
    solution = Solution(chosen=(last_candidate,), cost=case.compute_reference_cost([last_candidate]))
    padded = fill_solution(solution, case.instance, k=k)
    assert padded.chosen == (*range(min(k - 1, last_candidate)), last_candidate)
    assert padded.cost == case.compute_reference_cost(padded.chosen)

"""Cost, gap and time of the coverage solvers and their peers: python -m benchmarks.solvers [PART...]"""

import csv
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.common import (
    CORPORA,
    DATA_DIRECTORY,
    analyze_with_cache,
    measure_command,
    print_row,
    run_benchmarks,
    time_call,
)
from benchmarks.peers import INSTALLED_PEERS
from consensum.coverage.instance import Limits
from consensum.coverage.solve import load_kernels, solve
from consensum.ontology.files import load_ontology
from consensum.options import UNITS
from consensum.pairs import COLUMNS, build_pair_instance, collect_pairs, read_pairs
from consensum.reporting.figures import plot_line_panels
from consensum.reviews.load import load_items

IMAGE_DIRECTORY = Path(__file__).parents[1] / "docs/images"
REVIEW_COUNTS = (100, 350, 1000, 5000)
K = 10
EPSILON = 0.5
TIME_LIMIT = 20
REFERENCE_TIME_LIMIT = 5
MAX_SECONDS_TO_REPEAT = 2
GAP_THRESHOLD_PERCENT = 0.5


class SolverRun(NamedTuple):
    """The result of one solver on one instance."""

    cost: int
    lower_bound: int | None
    seconds: float


class GapRun(NamedTuple):
    """The result of `auto` on one instance, relative to the best known solution."""

    is_proved: bool
    is_optimum_known: bool
    gap_percent: float
    seconds: float


def load_earphone_pairs(review_count):
    """Return the pairs of `review_count` earphone reviews, and their ontology."""
    ontology = load_ontology(DATA_DIRECTORY / "coverage/earphones_ontology.csv")
    (pairs,) = read_pairs(DATA_DIRECTORY / f"coverage/earphones_{review_count}.csv", ontology)
    return pairs, ontology


def extract_corpus_pairs(corpus_name, max_reviews):
    """Return the pairs of a corpus's first `max_reviews` reviews, merged into one item, and their ontology."""
    items = load_items(CORPORA[corpus_name])
    reviews = [*item.reviews for item in items][:max_reviews]
    (analysis,) = analyze_with_cache([replace(items[0], reviews=tuple(reviews))])
    return collect_pairs(analysis, max_reviews), analysis.ontology


def run_solver(solver, pairs, ontology, unit):
    """Build the instance and solve it. Return the cost and the lower bound."""
    instance, _ = build_pair_instance(pairs, ontology, unit, EPSILON)
    if solver in INSTALLED_PEERS:
        return instance.compute_cost(INSTALLED_PEERS[solver](instance, K)), None
    solution = solve(instance, Limits(k=K), solver, time_limit=TIME_LIMIT if solver in ("exact", "ilp") else None)
    return solution.cost, solution.lower_bound


def measure_solver(solver, pairs, ontology, unit):
    """Return the fastest of three runs, or the first if it takes `MAX_SECONDS_TO_REPEAT` or more."""
    runs = []
    for _ in range(3):
        (cost, lower_bound), seconds = time_call(run_solver, solver, pairs, ontology, unit)
        runs.append(SolverRun(cost, lower_bound, seconds))
        if runs[0].seconds >= MAX_SECONDS_TO_REPEAT:
            break
    return min(runs, key=lambda run: run.seconds)


def benchmark_peers():
    """Measure every solver and peer from the loaded table to the solution, and plot time and gap."""
    points = []
    print_row("reviews", "unit", "solver", "cost", "bound", "% above the best", "seconds")
    for review_count, unit in product(REVIEW_COUNTS, UNITS):
        pairs, ontology = load_earphone_pairs(review_count)
        is_smallest = review_count == min(REVIEW_COUNTS)
        slow_solvers = ("ilp", "rounding") if is_smallest else ()
        runs = {}
        for solver in ("auto", "exact", "greedy", *slow_solvers, *INSTALLED_PEERS):
            if solver not in INSTALLED_PEERS:
                load_kernels(solver)
            elif is_smallest:
                run_solver(solver, pairs, ontology, unit)  # warm-up
            runs[solver] = measure_solver(solver, pairs, ontology, unit)
        best_cost = min(run.cost for run in runs.values())
        for solver, run in runs.items():
            gap_percent = 100 * (run.cost / best_cost - 1)
            print_row(review_count, unit, solver, run.cost, run.lower_bound, gap_percent, run.seconds)
            labels = {"reviews": review_count, "unit": unit, "solver": solver}
            points.append(labels | {"seconds": run.seconds, "gap (%)": gap_percent})
    for file_name, metric in (("solver-time.png", "seconds"), ("solver-gap.png", "gap (%)")):
        figure = plot_line_panels(points, "reviews", metric, "solver", "unit", log_scale=metric == "seconds")
        figure.savefig(IMAGE_DIRECTORY / file_name, dpi=80)


def measure_gap(pairs, ontology, unit, k, epsilon):
    """Run `auto`. If it does not prove its solution optimal, compare it with `exact` under a time limit."""
    (instance, _), build_seconds = time_call(build_pair_instance, pairs, ontology, unit, epsilon)
    solution, solve_seconds = time_call(solve, instance, Limits(k=k))
    is_proved = solution.cost == solution.lower_bound
    reference = solution if is_proved else solve(instance, Limits(k=k), "exact", time_limit=REFERENCE_TIME_LIMIT)
    return GapRun(
        is_proved=is_proved,
        is_optimum_known=reference.cost == reference.lower_bound,
        gap_percent=100 * (solution.cost - reference.cost) / max(reference.cost, 1),
        seconds=build_seconds + solve_seconds,
    )


def benchmark_gaps():
    """Measure the optimality gap of `auto` over units, k and epsilon."""
    load_kernels("exact")
    print_row(
        "instance", "unit", "cases", "proved by auto", "optimum known", "over 0.5%", "worst gap %", "worst seconds"
    )
    datasets = {f"earphones {review_count}": load_earphone_pairs(review_count) for review_count in (350, 5000)}
    for corpus_name, max_reviews in (("doctors", 1000), ("phones", 1000), ("hotels", 300)):
        datasets[corpus_name] = extract_corpus_pairs(corpus_name, max_reviews)
    for (name, (pairs, ontology)), unit in product(datasets.items(), UNITS):
        runs = [measure_gap(pairs, ontology, unit, k, epsilon) for k, epsilon in product((3, 10, 50), (0.1, 0.5, 0.9))]
        print_row(
            name,
            unit,
            len(runs),
            sum(run.is_proved for run in runs),
            sum(run.is_optimum_known for run in runs),
            sum(run.gap_percent > GAP_THRESHOLD_PERCENT for run in runs),
            max(0.0, *(run.gap_percent for run in runs)),
            max(run.seconds for run in runs),
        )


def write_csv(path, header, rows):
    """Write `header` and `rows` to `path`."""
    with path.open("w") as file:
        csv.writer(file).writerows([header, *rows])


def generate_pair_rows(rng, concept_count, item_count, pair_count):
    """Return table rows with Zipf-distributed concepts, 1.5 pairs per sentence and 3 sentences per review."""
    concepts = rng.permutation(concept_count)[(rng.zipf(1.2, pair_count) - 1) % concept_count] + 1
    sentence_count = pair_count * 2 // 3
    sentences = np.sort(rng.integers(sentence_count, size=pair_count))
    items = sentences * item_count // sentence_count
    reviews = sentences // 3
    sentiments = rng.normal(0.3, 0.5, pair_count).clip(-1, 1).round(4)
    return zip(*(column.tolist() for column in (items, reviews, sentences, concepts, sentiments)), strict=True)


def measure_cover_command(parent_sets, pair_rows, solver):
    """Run `cover` on temporary files. Return the total cost, the total lower bound, seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as directory:
        pairs_path = Path(directory, "pairs.csv")
        ontology_path = Path(directory, "ontology.csv")
        output_path = Path(directory, "output.csv")
        write_csv(pairs_path, COLUMNS, pair_rows)
        links = [(concept, parent) for concept, parents in enumerate(parent_sets, 1) for parent in parents]
        write_csv(ontology_path, ("concept", "parent"), links)
        seconds, megabytes = measure_command(
            "cover", pairs_path, "--ontology", ontology_path, "-o", output_path, "--format", "csv", "--solver", solver
        )
        results = list(csv.DictReader(output_path.read_text().splitlines()))
    cost = sum(int(result["cost"]) for result in results)
    lower_bound = sum(int(result["lower_bound"]) for result in results)
    return cost, lower_bound, seconds, megabytes


def benchmark_scale():
    """Measure the `cover` command, including file reading, on large synthetic instances."""
    rng = np.random.default_rng(0)
    # Entry i holds the parents of concept i + 1. Concept 0 is the root.
    ontologies = {
        "flat tree": [{0} if index < 20 else {index % 20 + 1} for index in range(200)],
        "deep DAG": [set(rng.integers(index // 2, index + 1, 2).tolist()) for index in range(5000)],
    }
    cases = [(name, 1, pair_count, "auto") for name, pair_count in product(ontologies, (100_000, 1_000_000))]
    cases += [(name, 1000, 330_000, "exact") for name in ontologies]
    print_row("ontology", "items", "pairs", "cost", "bound", "seconds", "MB")
    for name, item_count, pair_count, solver in cases:
        pair_rows = generate_pair_rows(rng, len(ontologies[name]), item_count, pair_count)
        print_row(name, item_count, pair_count, *measure_cover_command(ontologies[name], pair_rows, solver))


if __name__ == "__main__":
    run_benchmarks(benchmark_peers, benchmark_gaps, benchmark_scale)

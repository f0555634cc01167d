"""Selection of the coverage summary's units: solve, remove repeated points, and improve the quotes' quality."""

from dataclasses import dataclass

from consensum.analytics.aspects import count_supporters
from consensum.coverage.instance import UNLIMITED, Instance, Limits
from consensum.coverage.polish import polish_selection
from consensum.coverage.solve import solve
from consensum.opinions.analysis import Analysis, Opinion
from consensum.options import Options
from consensum.summarizers.extractive.focus import Focus
from consensum.summarizers.extractive.problem import build_instance, estimate_epsilon
from consensum.summarizers.extractive.shortlist import find_common_complaints, is_point_expressed, shortlist_units
from consensum.summarizers.extractive.units import Point, Unit, build_units, collect_points
from consensum.text.polarity import classify_polarity
from consensum.text.readability import MIN_READABILITY

MAX_RELATIVE_GAP = 0.005  # how far the solver "auto" may exceed the lower bound to get better quotes
MAX_ROUNDS = 4
MEAN_QUOTE_WORDS = 12


@dataclass(frozen=True)
class Selection:
    """The selected units, their coverage cost at `epsilon`, and notes for the user."""

    units: list[Unit]
    epsilon: float
    cost: int
    lower_bound: int | None = None
    backend: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _ConstrainedSolution:
    """The result of `_solve_with_constraints`. `instance` is over `candidates` and has no extra weights."""

    instance: Instance
    candidates: list[Unit]
    selected_indices: list[int]
    expressed_complaints: list[Point]
    lower_bound: int | None
    backend: str | None


def build_eligible_units(analysis: Analysis, focus: Focus, options: Options) -> list[Unit]:
    """Return the units that match `focus` and fit in `options.words`, by descending quality.

    A sentence or pair that also has the polarity opposite to `focus.sign` is excluded.
    """
    return [
        unit
        for unit in build_units(analysis, options.unit)
        if any(map(focus.matches_opinion, unit.opinions))
        and unit.word_count <= (options.words or UNLIMITED)
        and (options.unit == "reviews" or not any(point.polarity == -focus.sign for point in unit.points))
    ]


def select_by_coverage(analysis: Analysis, focus: Focus, options: Options, units: list[Unit]) -> Selection:
    """Select from `units`, which are sorted by descending quality, to cover the opinions that match `focus`."""
    limits = _get_limits(options)
    summary_size = min(limits.k, limits.words // MEAN_QUOTE_WORDS + 1)
    keeps_proportions = focus.is_unrestricted and options.unit != "reviews"
    candidates = shortlist_units(units, analysis, summary_size if keeps_proportions else None)
    epsilon = estimate_epsilon(analysis, focus, candidates, limits) if options.epsilon == "auto" else options.epsilon
    # Complaints take at most half of the summary, so that they cannot displace all other points.
    complaints = find_common_complaints(analysis)[: summary_size // 2] if focus.is_unrestricted else []
    solution = _solve_with_constraints(analysis, focus, options, candidates, epsilon, complaints)
    indices = _improve_quality(solution, analysis, options)
    selected = [solution.candidates[index] for index in indices]
    # An opinion on the root covers nothing that the root does not, so it leaves the cost unchanged.
    if overall_unit := _find_overall_unit(units, selected, analysis, focus, limits):
        selected.append(overall_unit)
    return Selection(selected, epsilon, solution.instance.compute_cost(indices), solution.lower_bound, solution.backend)


def _get_limits(options: Options) -> Limits:
    return Limits(options.max_units or UNLIMITED, options.words or UNLIMITED)


def _solve_with_constraints(
    analysis: Analysis, focus: Focus, options: Options, candidates: list[Unit], epsilon: float, complaints: list[Point]
) -> _ConstrainedSolution:
    """Solve up to `MAX_ROUNDS` times, until no selected unit is redundant and all `complaints` are expressed."""
    required_opinions: list[Opinion] = []
    lower_bound = None
    for round_number in range(1, MAX_ROUNDS + 1):
        instance = build_instance(analysis, focus, candidates, epsilon, required_opinions)
        solution = solve(instance, _get_limits(options), options.solver, options.backend, options.time_limit)
        if not required_opinions:  # a bound on the reweighted cost is not a bound on the plain cost
            lower_bound = solution.lower_bound
        solver_units = [candidates[index] for index in _remove_zero_gain_candidates(instance, list(solution.chosen))]
        selected = _remove_redundant_units(solver_units)
        has_redundancy = len(selected) < len(solver_units)
        missing_complaints = [point for point in complaints if not is_point_expressed(point, selected, analysis)]
        if round_number == MAX_ROUNDS or not (has_redundancy or missing_complaints):
            break
        for complaint in missing_complaints:
            if opinion := _find_strongest_opinion(complaint, candidates, analysis):
                required_opinions.append(opinion)
        if has_redundancy:
            selected_points = collect_points(selected)
            candidates = [unit for unit in candidates if unit in selected or not unit.points <= selected_points]
    return _ConstrainedSolution(
        instance=build_instance(analysis, focus, candidates, epsilon) if required_opinions else instance,
        candidates=candidates,
        selected_indices=[candidates.index(unit) for unit in selected],
        expressed_complaints=[point for point in complaints if point not in missing_complaints],
        lower_bound=lower_bound,
        backend=solution.backend,
    )


def _improve_quality(solution: _ConstrainedSolution, analysis: Analysis, options: Options) -> list[int]:
    """Return the selected indices after swaps for better quotes. The paper's solvers keep their selection."""
    if options.solver not in ("auto", "exact"):
        return solution.selected_indices

    def satisfies_constraints(indices: list[int]) -> bool:
        units = [solution.candidates[index] for index in indices]
        if len(_remove_redundant_units(units)) < len(units):
            return False
        return all(is_point_expressed(point, units, analysis) for point in solution.expressed_complaints)

    relative_gap = MAX_RELATIVE_GAP if options.solver == "auto" else 0.0
    current_cost = solution.instance.compute_cost(solution.selected_indices)
    max_cost = max(current_cost, int((solution.lower_bound or 0) * (1 + relative_gap)))
    limits = _get_limits(options)
    return polish_selection(solution.instance, solution.selected_indices, limits, max_cost, satisfies_constraints)


def _remove_zero_gain_candidates(instance: Instance, indices: list[int]) -> list[int]:
    """Remove the candidates that do not lower the cost, which the paper's solvers add to reach k."""
    cost = instance.compute_cost(indices)
    for candidate in sorted(indices, reverse=True):
        remaining = [index for index in indices if index != candidate]
        if instance.compute_cost(remaining) == cost:
            indices = remaining
    return indices


def _remove_redundant_units(units: list[Unit]) -> list[Unit]:
    """Remove each unit whose points the other units all make, in order of ascending quality."""
    for unit in sorted(units, key=lambda unit: unit.quality_score):
        remaining = [other for other in units if other is not unit]
        if unit.points <= collect_points(remaining):
            units = remaining
    return units


def _find_strongest_opinion(complaint: Point, candidates: list[Unit], analysis: Analysis) -> Opinion | None:
    """Return the most negative opinion that expresses `complaint`, preferring its concept to a descendant.

    That opinion is the least likely to be within epsilon of a positive one, which could then cover it.
    """
    get_ancestors = analysis.ontology.hierarchy.get_ancestors
    opinions = (
        opinion
        for unit in candidates
        for opinion in unit.opinions
        if classify_polarity(opinion.sentiment) == complaint.polarity
        and complaint.concept in get_ancestors(opinion.concept)
    )
    return min(opinions, key=lambda opinion: (opinion.concept != complaint.concept, opinion.sentiment), default=None)


def _find_overall_unit(
    units: list[Unit], selected: list[Unit], analysis: Analysis, focus: Focus, limits: Limits
) -> Unit | None:
    """Return the best unit on the item as a whole that agrees with the majority, if `limits` allow another."""
    if len(selected) >= limits.k or focus.concepts is not None:
        return None
    root = analysis.root
    polarity = focus.sign or max(1, -1, key=lambda sign: count_supporters(analysis, (root, sign)))
    remaining_words = limits.words - sum(unit.word_count for unit in selected)
    general_units = [
        unit
        for unit in units
        if unit.word_count <= remaining_words and all(opinion.concept == root for opinion in unit.opinions)
    ]
    agreeing_units = [
        unit
        for unit in general_units
        if all(classify_polarity(opinion.sentiment) == polarity for opinion in unit.opinions)
    ]
    # Units that name the item come first: "It was a gift." scores as positive but is not about the item.
    agreeing_units.sort(key=lambda unit: not any(opinion.term for opinion in unit.opinions))
    if selected:
        return next((unit for unit in agreeing_units if unit.readability >= MIN_READABILITY), None)
    return next(iter(agreeing_units or general_units), None)

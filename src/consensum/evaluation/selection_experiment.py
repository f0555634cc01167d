"""The coverage paper's comparison of selection methods by sentiment error."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from consensum.coverage.instance import Limits
from consensum.coverage.solve import fill_solution, solve
from consensum.evaluation.metrics.sentiment_error import compute_sentiment_errors
from consensum.opinions.analysis import Analysis, Sentence
from consensum.options import Options
from consensum.summarizers.baselines.methods import LexRank, Lsa, MostPopular, Opinosis, Proportional, TextRank
from consensum.summarizers.extractive.focus import Focus
from consensum.summarizers.extractive.problem import build_instance
from consensum.summarizers.extractive.selection import select_by_coverage
from consensum.summarizers.extractive.units import Unit, build_units

logger = logging.getLogger(__name__)

# "coverage-all" is the paper's unmodified method: every sentence is a candidate, whatever its readability.
METHODS = ("coverage", "coverage-all", "most-popular", "proportional", "textrank", "lexrank", "lsa")
_BASELINES = {
    baseline.name: baseline for baseline in (MostPopular(), Proportional(), TextRank(), LexRank(), Lsa(), Opinosis())
}


def compute_errors_by_method(
    analyses: Sequence[Analysis], sizes: Sequence[int], epsilon: float, methods: Sequence[str] = METHODS
) -> dict[tuple[str, int], tuple[float, ...]]:
    """Return sent-err and sent-err-penalized, averaged over items, for each method and each k in `sizes`."""
    item_errors = defaultdict(list)
    for analysis in analyses:
        units = build_units(analysis, "sentences")
        all_pairs = _list_pairs(analysis.sentences)
        for method in methods:
            selections = _select_for_each_size(method, analysis, units, sizes, epsilon)
            for k, selected in zip(sizes, selections, strict=True):
                if errors := compute_sentiment_errors(all_pairs, _list_pairs(selected), analysis.ontology.hierarchy):
                    item_errors[method, k].append(errors)
    return {key: tuple(map(fmean, zip(*errors, strict=True))) for key, errors in item_errors.items()}


def _select_for_each_size(
    method: str, analysis: Analysis, units: list[Unit], sizes: Sequence[int], epsilon: float
) -> list[list[Unit]]:
    """Return the units that `method` selects for each k in `sizes`."""
    if method == "coverage":
        return [select_by_coverage(analysis, Focus(), Options(k=k, epsilon=epsilon), units).units for k in sizes]
    if method == "coverage-all":
        instance = build_instance(analysis, Focus(), units, epsilon)
        solutions = [fill_solution(solve(instance, Limits(k)), instance, k) for k in sizes]
        return [[units[index] for index in solution.chosen] for solution in solutions]
    baseline = _BASELINES[method]
    # A baseline's shorter summaries are prefixes of its longest.
    ranking = baseline.take_top_units(analysis, Options(k=max(sizes)), units)
    for note in baseline.get_ranking_notes(len(units)):
        logger.info("%s: %s", analysis.item.name, note)
    return [ranking[:k] for k in sizes]


def _list_pairs(passages: Iterable[Sentence | Unit]) -> list[tuple[int, float]]:
    return [(opinion.concept, opinion.sentiment) for passage in passages for opinion in passage.opinions]

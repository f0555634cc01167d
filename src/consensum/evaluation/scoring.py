"""Scores of several systems on every metric, with confidence intervals and paired tests."""

import logging
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from consensum.errors import ConsensumError, suggest_name
from consensum.evaluation.metrics.judges import Support, VerdictAgreement
from consensum.evaluation.metrics.meteor import Meteor, compute_corpus_score, has_java
from consensum.evaluation.metrics.rouge import ROUGE_TYPES, Rouge
from consensum.evaluation.metrics.rouge_su4 import RougeSU4
from consensum.evaluation.metrics.specificity import CONTRAST_ITEM_COUNT, Specificity
from consensum.evaluation.significance import Measure, Values, compute_paired_p_value
from consensum.reviews.item import Item, filter_referenced
from consensum.text.budget import count_words
from consensum.text.item_names import remove_item_name
from consensum.text.stems import stem_text

logger = logging.getLogger(__name__)

SIGNATURE = "rouge:porter,f1,mean-over-references|su4:recall|meteor:1.5,norm|lift:10-items|bootstrap:2000"

type SummariesById = Mapping[str, str]


@dataclass(frozen=True)
class _SystemEvaluation:
    """One system's summaries and measures. A measure with fewer rows than `items` covers a prefix of them."""

    items: list[Item]
    summaries: list[str]
    measures: dict[str, Measure] = field(default_factory=dict)

    def map_ids_to_rows(self, metric: str) -> dict[str, int]:
        """Return the row of each item id in the measure of `metric`."""
        row_count = len(self.measures[metric].item_values)
        return {item.id: row for row, item in enumerate(self.items[:row_count])}


def score_systems(
    corpus: Sequence[Item],
    systems: Mapping[str, SummariesById],
    against: str | None = None,
    seed: int = 0,
    judged_item_count: int = 0,
) -> dict[str, dict[str, Any]]:
    """Return for each system the count of "items", and "scores", 95% "intervals" and "p_values" by metric.

    The p-values test the difference from the system named `against`. The model-judged metrics, support and
    verdict, are computed on the first `judged_item_count` items that have a reference.
    """
    if against is not None and against not in systems:
        raise ConsensumError(f"There is no system {against!r} to test against. {suggest_name(against, systems)}")
    evaluations = {name: _align_with_corpus(corpus, name, summaries) for name, summaries in systems.items()}
    judged_ids = {item.id for item in filter_referenced(corpus)[:judged_item_count]}
    for evaluation in evaluations.values():
        evaluation.measures.update(_compute_lexical_measures(evaluation.items, evaluation.summaries))
        if judged_count := sum(item.id in judged_ids for item in evaluation.items):
            judged_items = evaluation.items[:judged_count]
            evaluation.measures.update(_compute_judged_measures(judged_items, evaluation.summaries[:judged_count]))
    if has_java():
        _add_meteor_measures(evaluations.values())
    else:
        logger.warning("METEOR 1.5 is skipped: it needs Java, which was not found.")

    results = {}
    for name, evaluation in evaluations.items():
        measures = evaluation.measures
        results[name] = {
            "items": len(evaluation.items),
            "scores": {metric: round(measure.score, 2) for metric, measure in measures.items()},
            "intervals": {
                metric: [round(bound, 2) for bound in measure.compute_interval(seed)]
                for metric, measure in measures.items()
            },
            "p_values": {},
        }
        if against and against != name:
            results[name]["p_values"] = _compute_p_values(evaluation, evaluations[against], seed)
    return results


def score_support(items: Sequence[Item], summaries: Sequence[str]) -> Values:
    """Return the percentage of each summary's sentences that its item's reviews entail."""
    return Support()(summaries, [[item.name, *item.texts] for item in items])["items"]


def score_specificity(items: Sequence[Item], summaries: Sequence[str]) -> Values:
    """Return the `Specificity` of each summary, with its item's name removed."""
    return Specificity()(_remove_item_names(items, summaries), [item.texts for item in items])["items"]


def compute_rouge_views(items: Sequence[Item], summaries: Sequence[str]) -> dict[str, Values]:
    """Return ROUGE arrays of shape [item, ROUGE type] by view.

    "paper" scores the texts as they are. "blind" removes the item's name from both sides. "lift" is "blind" minus
    the mean blind score against other items' references, so it is present only for two or more items.
    """
    blind_summaries = _remove_item_names(items, summaries)
    blind_references = [[remove_item_name(reference, item.name) for reference in item.references] for item in items]
    offset_count = min(CONTRAST_ITEM_COUNT + 1, len(items))
    rotated_references = [*(blind_references[offset:] + blind_references[:offset]) for offset in range(offset_count)]
    rouge = Rouge()
    rotated_scores = rouge(blind_summaries * offset_count, rotated_references)["items"]
    scores_by_offset = rotated_scores.reshape(offset_count, -1, len(ROUGE_TYPES))
    views = {"paper": rouge(summaries, [item.references for item in items])["items"], "blind": scores_by_offset[0]}
    if offset_count > 1:
        views["lift"] = scores_by_offset[0] - scores_by_offset[1:].mean(axis=0)
    return views


def _align_with_corpus(corpus: Sequence[Item], system_name: str, summaries: SummariesById) -> _SystemEvaluation:
    """Pair `summaries` with the items that have a reference, in corpus order."""
    items = [item for item in filter_referenced(corpus) if item.id in summaries]
    if not items:
        raise ConsensumError(f"No item of {system_name!r} has a reference in the corpus. Check that the ids match.")
    if len(items) < max(len(corpus), len(summaries)):
        message = "%s: %d items scored, of %d in the corpus and %d summarized."
        logger.info(message, system_name, len(items), len(corpus), len(summaries))
    return _SystemEvaluation(items, [summaries[item.id] for item in items])


def _remove_item_names(items: Sequence[Item], summaries: Sequence[str]) -> list[str]:
    return [remove_item_name(summary, item.name) for item, summary in zip(items, summaries, strict=True)]


def _compute_lexical_measures(items: Sequence[Item], summaries: Sequence[str]) -> dict[str, Measure]:
    """Return the measures that need neither a model nor Java."""
    measures = {
        f"{view}_{rouge_type}": Measure(scores[:, column])
        for view, scores in compute_rouge_views(items, summaries).items()
        for column, rouge_type in enumerate(ROUGE_TYPES)
    }
    if len(items) > 1:
        measures["specificity"] = Measure(score_specificity(items, summaries))
    stemmed_summaries = [stem_text(summary) for summary in _remove_item_names(items, summaries)]
    occurrence_counts = Counter(stemmed_summaries)
    return measures | {
        "rougeSU4": Measure(RougeSU4()(summaries, [item.references for item in items])["items"]),
        "words": Measure(np.array([count_words(summary) for summary in summaries], float)),
        "distinct": Measure(np.array([100 / occurrence_counts[stems] for stems in stemmed_summaries])),
        "repeated": Measure(np.array([100.0 if _has_repeated_bigram(stems) else 0.0 for stems in stemmed_summaries])),
    }


def _has_repeated_bigram(stems: Sequence[str]) -> bool:
    bigrams = list(pairwise(stems))
    return len(set(bigrams)) < len(bigrams)


def _compute_judged_measures(items: Sequence[Item], summaries: Sequence[str]) -> dict[str, Measure]:
    return {
        "support": Measure(score_support(items, summaries)),
        "verdict": Measure(VerdictAgreement()(summaries, [item.references for item in items])["items"]),
    }


def _add_meteor_measures(evaluations: Collection[_SystemEvaluation]) -> None:
    """Score all systems in one Java process, because its startup dominates the cost."""
    summaries = [*evaluation.summaries for evaluation in evaluations]
    references = [item.references for evaluation in evaluations for item in evaluation.items]
    statistics = Meteor()(summaries, references)["items"]
    start = 0
    for evaluation in evaluations:
        end = start + len(evaluation.items)
        evaluation.measures["meteor"] = Measure(statistics[start:end], compute_corpus_score)
        start = end


def _compute_p_values(system: _SystemEvaluation, baseline: _SystemEvaluation, seed: int) -> dict[str, float]:
    """Return a paired bootstrap p-value for each metric, over the items on which both systems have it."""
    p_values = {}
    for metric, measure in system.measures.items():
        if metric not in baseline.measures:
            continue
        system_rows = system.map_ids_to_rows(metric)
        baseline_rows = baseline.map_ids_to_rows(metric)
        if shared_ids := [item_id for item_id in system_rows if item_id in baseline_rows]:
            baseline_measure = baseline.measures[metric]
            system_scores = measure.resample_scores(seed, [system_rows[item_id] for item_id in shared_ids])
            baseline_scores = baseline_measure.resample_scores(seed, [baseline_rows[item_id] for item_id in shared_ids])
            p_values[metric] = round(compute_paired_p_value(system_scores - baseline_scores), 4)
    return p_values

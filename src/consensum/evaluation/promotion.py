"""The test that a challenger must pass to replace the champion."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from consensum.evaluation.decision import Decision
from consensum.evaluation.metrics.rouge import ROUGE_TYPES
from consensum.evaluation.scoring import compute_rouge_views, score_specificity, score_support
from consensum.evaluation.significance import Measure, Values, compute_paired_p_value
from consensum.reviews.item import Item


def compare_with_champion(
    items: Sequence[Item], challenger: Sequence[str], champion: Sequence[str] | None, significance: float, seed: int
) -> dict[str, Any]:
    """Return the `Decision` under the key "decision", with the statistics that it rests on.

    `challenger` and `champion` hold a summary of each item. The challenger needs a higher score with a p-value
    below `significance`, and no less support. The score is ROUGE-1 lift if every item has a reference, and
    specificity otherwise. If `champion` is None, the score to beat is 0, which is what a fixed template gets.
    """
    has_references = all(item.references for item in items)
    score_summaries = _score_rouge1_lift if has_references else score_specificity
    challenger_scores = score_summaries(items, challenger)
    champion_scores = np.zeros(len(items)) if champion is None else score_summaries(items, champion)
    p_value = compute_paired_p_value(Measure(challenger_scores - champion_scores).resample_scores(seed))
    statistics = {"challenger": challenger_scores.mean(), "champion": champion_scores.mean(), "p_value": p_value}

    is_better = challenger_scores.mean() > champion_scores.mean() and p_value < significance
    if champion is None:
        decision = Decision.PROMOTED if is_better else Decision.NOT_BETTER_THAN_TEMPLATE
    elif not is_better:
        decision = Decision.NOT_BETTER_THAN_CHAMPION
    else:
        challenger_support = score_support(items, challenger).mean()
        champion_support = score_support(items, champion).mean()
        statistics |= {"challenger_support": challenger_support, "champion_support": champion_support}
        decision = Decision.LESS_SUPPORT if challenger_support < champion_support else Decision.PROMOTED
    return {
        "decision": decision,
        "items": len(items),
        "measure": "lift_rouge1" if has_references else "specificity",
        **{name: round(float(value), 4) for name, value in statistics.items()},
    }


def _score_rouge1_lift(items: Sequence[Item], summaries: Sequence[str]) -> Values:
    return compute_rouge_views(items, summaries)["lift"][:, ROUGE_TYPES.index("rouge1")]

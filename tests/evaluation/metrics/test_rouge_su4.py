import random

import pytest
from rouge_metric import PyRouge

from consensum.evaluation.metrics.rouge_su4 import RougeSU4


def test_rouge_su4_equals_rouge_metric_package():
    rng = random.Random(0)
    texts = [" ".join(rng.choices("abcdefg", k=rng.randint(2, 25))) for _ in range(80)]
    predictions = texts[:40]
    references = [[text] for text in texts[40:]]
    expected = PyRouge(rouge_n=(), rouge_l=False, rouge_su=True, skip_gap=4).evaluate(predictions, references)
    result = RougeSU4()(predictions=predictions, references=references)
    assert result["rougeSU4"] == pytest.approx(100 * expected["rouge-su4"]["r"])

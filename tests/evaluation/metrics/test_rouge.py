import random

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer

from consensum.evaluation.metrics.rouge import ROUGE_TYPES, Rouge


def test_rouge_equals_google_rouge_score():
    rng = random.Random(0)
    words = ["The", "film", "films", "acting", "acted,", "well-made", "is", "a", "2nd", "café", "."]
    texts = [" ".join(rng.choices(words, k=rng.randint(2, 25))) for _ in range(80)]
    predictions, references = texts[:40], texts[40:]
    scorer = RougeScorer(ROUGE_TYPES, use_stemmer=True)
    expected = [
        [100 * scores[rouge_type].fmeasure for rouge_type in ROUGE_TYPES]
        for scores in map(scorer.score, references, predictions, strict=True)
    ]
    result = Rouge()(predictions=predictions, references=[[reference] for reference in references])
    assert result["items"] == pytest.approx(np.array(expected))


@pytest.mark.parametrize("text", ["Отличный фильм и сюжет", "音质很好"])
def test_identical_non_latin_texts_score_100(text):
    assert Rouge()(predictions=[text], references=[[text]])["items"].tolist() == [[100, 100, 100]]

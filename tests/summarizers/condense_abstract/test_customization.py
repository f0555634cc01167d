import numpy as np
import pytest

from consensum.errors import ConsensumError
from consensum.summarizers.condense_abstract.background import Background
from consensum.summarizers.condense_abstract.condense import Condense
from consensum.summarizers.condense_abstract.customization import select_background_reviews
from consensum.summarizers.condense_abstract.vocabulary import SPECIAL_TOKENS, Vocabulary

SENTIMENT_BY_REVIEW = {"great": 1.0, "awful": -1.0, "bass good": 0.5, "bass bad": -0.4}
VOCABULARY = Vocabulary(words=[*SPECIAL_TOKENS, "great", "awful", "bass", "good", "bad"], generated_size=5)


def select_best_review(focus):
    rows = [VOCABULARY.encode(review.split()) for review in SENTIMENT_BY_REVIEW]
    background = Background(
        offsets=np.cumsum([0, *map(len, rows)]),
        ids=np.concatenate(rows).astype(np.int32),
        sentiments=np.array(list(SENTIMENT_BY_REVIEW.values()), np.float32),
    )
    condense = Condense.create(vocabulary=VOCABULARY, dimensions=len(VOCABULARY), hidden=2)
    condense.embeddings.zero_().fill_diagonal_(1)  # each word is similar only to itself
    (tokens,) = select_background_reviews(focus, background=background, condense=condense, max_count=1)
    return " ".join(tokens)


@pytest.mark.parametrize(
    ("focus", "expected"),
    [("positive", "great"), ("Negative", "awful"), ("positive bass", "bass good"), ("bass, negative", "bass bad")],
)
def test_select_background_reviews_matches_topic_and_polarity(focus, expected):
    assert select_best_review(focus) == expected


def test_select_background_reviews_rejects_unknown_topic():
    with pytest.raises(ConsensumError, match="'zzz'"):
        select_best_review("negative zzz")

import pytest

from consensum.options import Options
from consensum.results import Evidence
from consensum.reviews.item import Item, Review
from consensum.summarizers.baselines.quoting import ReviewRanker, quote_reviews, summarize_ranking

TEXTS = ["a b c d", "e f", "g h i", "j"]


class AlphabeticalRanker(ReviewRanker):
    def rank_reviews(self, item):
        return list(range(len(item.reviews)))


def make_item(texts):
    return Item(id="a", name="A", reviews=tuple(Review(id=str(index), text=text) for index, text in enumerate(texts)))


@pytest.mark.parametrize(
    ("word_budget", "option_values", "expected"),
    [
        (7, {}, "a b c d e f"),
        (2, {}, "a b c d"),
        (25, {"words": 3}, "e f"),
        (2, {"k": 3}, "a b c d e f g h i"),
        (25, {"k": 1, "words": 9}, "a b c d"),
    ],
)
def test_summarize_ranking_applies_limits(word_budget, option_values, expected):
    summary = summarize_ranking(make_item(TEXTS), quote_reviews(TEXTS), Options(**option_values), word_budget)
    assert summary.summary == expected


def test_review_ranker_quotes_duplicate_once_with_first_id():
    (summary,) = AlphabeticalRanker(word_budget=25).summarize([make_item(["b", "a", "a"])], Options(), analyzer=None)
    assert summary.evidence == (
        Evidence(review="1", text="a", supporters=1),
        Evidence(review="0", text="b", supporters=1),
    )

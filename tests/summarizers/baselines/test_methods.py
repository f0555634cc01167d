import pytest

from consensum.errors import ConsensumError
from consensum.options import Options
from consensum.reviews.item import Item
from consensum.reviews.load import load_items
from consensum.summarizers.loading import create_method, run_summarizer
from tests.helpers import REVIEWS
from tests.summarizers.extractive.helpers import (
    SAMPLE_TEXTS,
    assert_quotes_are_verbatim_distinct_and_within_limits,
    summarize_reviews,
)

WHOLE_REVIEW_METHODS = ("lexrank", "opinosis")


def summarize_whole_reviews(method, items, word_budget=25, **option_values):
    summarizer = create_method(method, word_budget=word_budget)
    options = Options(method=method, unit="reviews", **option_values)
    (summary,) = summarizer.summarize(items, options, analyzer=None)  # any use of opinions would fail
    return summary


@pytest.mark.parametrize("method", ["most-popular", "proportional", "textrank", "lexrank", "lsa", "opinosis"])
def test_quotes_are_verbatim_distinct_and_within_limits(method):
    assert_quotes_are_verbatim_distinct_and_within_limits(method=method)


@pytest.mark.parametrize(
    ("option_values", "message"),
    [
        ({"method": "textrank", "solver": "greedy"}, "does not support --solver"),
        ({"method": "lsa", "unit": "reviews"}, "does not support --unit"),
        ({"method": "proportional", "epsilon": "auto"}, "epsilon='auto' requires"),
        ({"method": "lexrank", "epsilon": "auto"}, "epsilon='auto' requires"),
        ({"method": "lexrank", "unit": "pairs"}, "got unit='pairs'"),
        ({"method": "opinosis", "unit": "reviews", "focus": "price"}, "does not support --focus"),
    ],
)
def test_unused_option_is_rejected(option_values, message):
    options = Options(**option_values)
    with pytest.raises(ConsensumError, match=message):
        run_summarizer(create_method(options.method), load_items(REVIEWS), options)


def test_graph_method_reports_sampling(monkeypatch):
    monkeypatch.setattr("consensum.summarizers.baselines.methods.MAX_GRAPH_TEXTS", 3)
    summary = summarize_reviews(REVIEWS, method="textrank")
    assert len(summary.evidence) == 3
    assert summary.notes[0].startswith("textrank ranked a random 3 of the")


@pytest.mark.parametrize("method", WHOLE_REVIEW_METHODS)
def test_whole_review_summary_fills_word_budget_and_cites_reviews(method):
    summary = summarize_whole_reviews(method, load_items(SAMPLE_TEXTS), word_budget=60)
    assert 0 < len(summary.summary.split()) <= 60
    assert summary.evidence
    assert all(quote.text == SAMPLE_TEXTS[int(quote.review) - 1] for quote in summary.evidence)


@pytest.mark.parametrize("method", WHOLE_REVIEW_METHODS)
def test_whole_review_summary_respects_limits(method):
    items = load_items(SAMPLE_TEXTS)
    assert len(summarize_whole_reviews(method, items, k=2).evidence) == 2
    assert 0 < len(summarize_whole_reviews(method, items, words=12).summary.split()) <= 12


@pytest.mark.parametrize("method", WHOLE_REVIEW_METHODS)
def test_whole_review_summary_of_item_without_reviews_is_empty(method):
    assert summarize_whole_reviews(method, [Item(id="a", name="A", reviews=())]).summary == ""

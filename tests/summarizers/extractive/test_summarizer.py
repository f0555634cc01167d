import random
from dataclasses import replace

import pytest

from consensum.options import SOLVERS, Options
from consensum.summarizers.extractive.summarizer import CoverageSummarizer
from consensum.summarizers.loading import run_summarizer
from tests.helpers import load_sample
from tests.summarizers.extractive.helpers import (
    SAMPLE_TEXTS,
    assert_quotes_are_verbatim_distinct_and_within_limits,
    summarize_reviews,
)


@pytest.mark.parametrize(
    "option_values",
    [{"solver": solver} for solver in SOLVERS]
    + [{"unit": "pairs"}, {"unit": "reviews"}, {"epsilon": "auto"}, {"focus": "sound"}],
    ids=str,
)
def test_quotes_are_verbatim_distinct_and_within_limits(option_values):
    assert_quotes_are_verbatim_distinct_and_within_limits(**option_values)


def test_review_order_does_not_change_summary():
    shuffled_texts = random.Random(0).sample(SAMPLE_TEXTS, k=len(SAMPLE_TEXTS))
    original = summarize_reviews(SAMPLE_TEXTS, ontology=None)
    shuffled = summarize_reviews(shuffled_texts, ontology=None)
    assert replace(original, evidence=()) == replace(shuffled, evidence=())


@pytest.mark.parametrize(
    "reviews",
    [["GREAT SOUND"], ["the sound is great", "the battery is bad"], ["👍👍"], ["good sound " * 95_000]],
    ids=["upper-case", "unpunctuated", "emoji", "very-long"],
)
def test_unusual_reviews_are_summarized(reviews):
    summary = summarize_reviews(reviews, ontology=None)
    verdict = summary.verdict
    assert summary.reviews == len(reviews) == verdict.positive + verdict.mixed + verdict.negative
    assert summary.summary.count(".") == len(summary.evidence)
    assert summary.evidence or summary.notes


def test_ratings_determine_verdict_and_skimming_changes_no_count(monkeypatch):
    rows = [{"text": review.text, "rating": review.rating} for review in load_sample("test")[0].reviews]
    expected = summarize_reviews(rows, k=1)
    assert expected.verdict.basis == "ratings"
    assert expected.verdict.positive == sum(row["rating"] > 3 for row in rows)
    monkeypatch.setattr("consensum.opinions.extraction.MAX_GENERAL_SENTENCES", 0)
    assert summarize_reviews(rows, k=1) == expected


def test_can_skim_is_false_for_automatic_epsilon():
    assert CoverageSummarizer().can_skim(Options())
    assert not CoverageSummarizer().can_skim(Options(epsilon="auto"))


def test_summarize_accepts_empty_item_list():
    assert run_summarizer(CoverageSummarizer(), items=[], options=Options()) == []

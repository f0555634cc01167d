"""Synthetic files in the layouts of app stores, review sites and survey tools, from the file to the summary."""

import json

import pytest

from tests.helpers import PROJECT_ROOT

EXPORTS_DIRECTORY = PROJECT_ROOT / "tests/fixtures/exports"
NEVER_QUOTED = (
    *("{", "<", "&amp;", "&#39;", "out of 5 stars", "Thank you", "No Negative", "No Positive"),
    *("Translated by Google", "?"),
)
# For each item: the number of reviews, then the positive, mixed and negative counts.
RATED_COUNTS_BY_FILE = {
    "amazon-2023-parent-asin-ignored.jsonl": [(3, 2, 0, 1)],
    "amazon-scrape-title-description.csv": [(3, 2, 0, 1)],
    "appstore-rss-feed.json": [(3, 2, 0, 1)],
    "booking-positive-negative-columns.csv": [(3, 1, 0, 2)],
    "business-profile-word-stars.json": [(3, 2, 0, 1)],
    "glassdoor-pros-cons-columns.csv": [(3, 0, 0, 3)],
    "item-name-case-splits-item.csv": [(3, 3, 0, 0)],
    "places-legacy-details.json": [(3, 2, 0, 1)],
    "play-api-developer-reply-as-review.json": [(3, 0, 0, 3)],
    "play-console-package-name-merged.csv": [(2, 2, 0, 0), (2, 0, 0, 2)],
    "play-console-rating-only-rows.csv": [(2, 8, 0, 2)],
    "qualtrics-three-header-rows.csv": [(3, 0, 0, 3)],
    "rating-column-missed-rating-overall.csv": [(3, 0, 0, 3)],
    "rating-column-missed-rating-value.csv": [(3, 0, 0, 3)],
    "rating-column-missed-reviewer-score.csv": [(3, 0, 0, 3)],
    "rating-error-cell-shifts-scale.csv": [(5, 1, 0, 4)],
    "rating-one-missing-drops-all.csv": [(10, 1, 0, 9)],
    "rating-out-of-ten-read-as-five.csv": [(4, 0, 0, 4)],
    "repeated-review-id-counted-again.csv": [(3, 2, 0, 1)],
    "steam-reviews-keyed-by-id.json": [(3, 2, 0, 1)],
    "trustpilot-api-nested-envelope.json": [(3, 2, 0, 1)],
    "trustpilot-domain-column-merged.csv": [(2, 2, 0, 0), (2, 0, 0, 2)],
    "zendesk-good-bad-score.csv": [(3, 0, 0, 3)],
}


@pytest.fixture
def summarize_export(run_cli):
    def summarize(file_name, *arguments):
        output = run_cli("summarize", EXPORTS_DIRECTORY / file_name, *arguments, "--format", "json")
        summaries = list(map(json.loads, output.splitlines()))
        quotes = [*(evidence["text"] for evidence in summary["evidence"]) for summary in summaries]
        assert not [quote for quote in quotes if any(fragment in quote for fragment in NEVER_QUOTED)]
        return summaries

    return summarize


def get_counts(summary):
    return summary["reviews"], *(summary["verdict"][name] for name in ("positive", "mixed", "negative"))


def index_aspects(summary):
    return {aspect["concept"]: aspect for aspect in summary["aspects"]}


@pytest.mark.parametrize("file_name", RATED_COUNTS_BY_FILE)
def test_verdict_comes_from_ratings(summarize_export, file_name):
    summaries = summarize_export(file_name)
    assert list(map(get_counts, summaries)) == RATED_COUNTS_BY_FILE[file_name]
    assert {summary["verdict"]["basis"] for summary in summaries} == {"ratings"}


def test_parent_asin_is_the_item(summarize_export):
    assert [summary["item"] for summary in summarize_export("amazon-2023-parent-asin-ignored.jsonl")] == ["B000000099"]


def test_error_cell_is_reported_as_unrated(summarize_export):
    (summary,) = summarize_export("rating-error-cell-shifts-scale.csv")
    assert summary["verdict"]["rated"] == 4
    assert "'#DIV/0!', count as unrated: 1" in summary["input"]["notices"][0]


def test_cons_column_keeps_its_polarity(summarize_export):
    columns = ("--text-column", "Negative_Review", "--text-column", "Positive_Review")
    (hotel,) = summarize_export("booking-no-negative-placeholder.csv", *columns)
    assert get_counts(hotel) == (4, 2, 0, 2)
    assert [index_aspects(hotel)[name]["positive"] for name in ("breakfast", "parking")] == [0, 0]
    (employer,) = summarize_export("glassdoor-pros-cons-columns.csv", "--text-column", "pros", "--text-column", "cons")
    assert (index_aspects(employer)["management"]["positive"], employer["verdict"]["positive"]) == (0, 0)


def test_summary_column_is_the_title(summarize_export):
    (summary,) = summarize_export("amazon-mcauley-summary-title-dropped.jsonl")
    assert summary["input"]["columns"]["text"] == ["summary", "reviewText"]
    assert index_aspects(summary)["zip"]["negative"] == 2


def test_multiple_choice_column_is_not_the_text(summarize_export):
    (summary,) = summarize_export("forms-choice-column-taken-as-text.csv")
    assert summary["reviews"] == 2


def test_repeated_review_supports_a_quote_once(summarize_export):
    (summary,) = summarize_export("repeated-review-id-counted-again.csv")
    assert [quote["supporters"] for quote in summary["evidence"] if "sync" in quote["text"].lower()] == [1]


def test_non_answers_are_not_opinions(summarize_export):
    (summary,) = summarize_export("survey-non-answers-counted.csv")
    assert get_counts(summary) == (4, 4, 0, 0)


def test_final_newline_is_not_a_row(summarize_export):
    (summary,) = summarize_export("final-newline-reported-as-blank.txt")
    assert summary["input"]["excluded"] == {}


def test_markup_is_not_words(summarize_export):
    (summary,) = summarize_export("html-entities-and-tags.csv")
    assert summary["evidence"]
    assert not {"amp", "href"} & index_aspects(summary).keys()


def test_translation_is_read_without_its_original(summarize_export):
    (summary,) = summarize_export("google-translated-marker.csv")
    assert summary["unread"] == 0
    assert any("rude" in quote["text"] for quote in summary["evidence"])

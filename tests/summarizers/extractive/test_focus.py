import json

import pytest

from tests.helpers import REVIEWS
from tests.summarizers.extractive.helpers import summarize_reviews


@pytest.mark.parametrize(("focus", "expected_concept"), [("cost", "price"), ("negative", "battery")])
def test_text_focus_restricts_quotes(focus, expected_concept):
    summary = summarize_reviews(REVIEWS, focus=focus)
    assert {quote.concept for quote in summary.evidence} == {expected_concept}


def test_focus_file_restricts_quotes(tmp_path):
    path = tmp_path / "background.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in ("The price is high.", "A good price.")))
    summary = summarize_reviews(REVIEWS, focus_file=path)
    assert {quote.concept for quote in summary.evidence} == {"price"}


def test_unmentioned_focus_gives_empty_summary_with_note():
    summary = summarize_reviews(REVIEWS, focus="parking")
    assert not summary.summary
    assert "on this focus" in summary.notes[0]

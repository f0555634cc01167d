from tests.summarizers.extractive.helpers import summarize_reviews


def test_common_complaint_is_quoted_and_rare_complaints_are_limited():
    aspects = ("sound", "price", "design", "screen", "app")
    praise = [f"The {aspect} is {adjective}." for aspect in aspects for adjective in ("great", "excellent")]
    rare_complaints = [f"The {aspect} is awful." for aspect in aspects]
    summary = summarize_reviews(praise * 12 + rare_complaints + ["Wonderful, I love it! The battery is weak."] * 14)
    negative_concepts = [quote.concept for quote in summary.evidence if quote.sentiment < 0]
    assert "battery" in negative_concepts
    assert len(negative_concepts) <= len(summary.evidence) / 3

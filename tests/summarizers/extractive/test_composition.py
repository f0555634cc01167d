from tests.helpers import REVIEWS, load_sample
from tests.summarizers.extractive.helpers import summarize_reviews


def test_aspects_and_quotes_have_review_counts():
    summary = summarize_reviews(REVIEWS, ontology=None)
    counts = {aspect.concept: (aspect.positive, aspect.negative) for aspect in summary.aspects}
    assert summary.reviews == 6
    assert counts["battery"] == (0, 3)
    assert counts["price"] == (2, 0)
    assert next(quote.supporters for quote in summary.evidence if quote.concept == "battery") == 3


def test_point_shared_by_two_quotes_is_counted_under_one():
    (item,) = (item for item in load_sample("test") if item.name == "Brisca Halo")
    summary = summarize_reviews([*item.texts, "The sound is superb."], k=4)
    supporters = {quote.concept: quote.supporters for quote in summary.evidence}
    assert supporters["sound"] >= 10
    assert supporters["price"] >= 7

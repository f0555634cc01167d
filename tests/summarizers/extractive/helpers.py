"""Inputs and assertions that the tests of the extractive summarizers share."""

from consensum.options import Options
from consensum.reviews.load import load_items
from consensum.summarizers.loading import create_method, run_summarizer
from tests.helpers import PROJECT_ROOT, load_sample

ONTOLOGY_PATH = PROJECT_ROOT / "sample" / "ontology.csv"
SAMPLE_TEXTS = [*item.texts for item in load_sample("test")[:6]]


def summarize_reviews(reviews, ontology=ONTOLOGY_PATH, **option_values):
    """Return the summary of the single item in `reviews`."""
    options = Options(ontology=ontology, **option_values)
    (summary,) = run_summarizer(create_method(options.method), load_items(reviews), options)
    return summary


def assert_quotes_are_verbatim_distinct_and_within_limits(**option_values):
    """Summarize duplicated reviews under several limits, and check the quotes."""
    reviews = SAMPLE_TEXTS * 2
    for limit in ({"k": 3}, {"words": 23}, {"k": 900}):
        summary = summarize_reviews(reviews, **option_values, **limit)
        assert 0 < len(summary.evidence) <= limit.get("k", 99)
        assert len(summary.summary.split()) <= limit.get("words", 9999)
        assert all(quote.text in reviews[int(quote.review) - 1] for quote in summary.evidence)
        assert (summary.lower_bound or 0) <= summary.cost
        if option_values.get("unit") == "pairs":
            assert len({(quote.text, quote.concept) for quote in summary.evidence}) == len(summary.evidence)
        elif option_values.get("method") != "opinosis":  # one sentence can be the source of several phrases
            assert len({quote.text for quote in summary.evidence}) == len(summary.evidence)

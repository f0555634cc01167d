import csv

from consensum.opinions.analyzer import Analyzer
from consensum.options import DEFAULT_EPSILON, Options
from consensum.reviews.load import load_items
from tests.summarizers.extractive.helpers import ONTOLOGY_PATH, SAMPLE_TEXTS, summarize_reviews


def test_cost_equals_coverage_cost_of_displayed_quotes():
    summary = summarize_reviews(SAMPLE_TEXTS, k=4)
    (analysis,) = Analyzer(Options(ontology=ONTOLOGY_PATH)).analyze_items(load_items(SAMPLE_TEXTS))
    names = analysis.ontology.hierarchy.names
    parents = dict(csv.reader(ONTOLOGY_PATH.read_text().splitlines()))
    quotes = {quote.text for quote in summary.evidence}
    quoted_opinions = [*sentence.opinions for sentence in analysis.sentences if sentence.text in quotes]

    def compute_distance(concept_name, sentiment):
        is_covered = any(
            names[opinion.concept] == concept_name and abs(opinion.sentiment - sentiment) <= DEFAULT_EPSILON + 1e-9
            for opinion in quoted_opinions
        )
        if is_covered or concept_name == "gadget":
            return 0
        return 1 + compute_distance(parents[concept_name], sentiment)

    opinions = [*sentence.opinions for sentence in analysis.sentences]
    assert summary.cost == sum(compute_distance(names[opinion.concept], opinion.sentiment) for opinion in opinions)

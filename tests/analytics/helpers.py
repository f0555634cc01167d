"""A small analysis with known sentiments."""

from consensum.ontology.files import load_ontology
from consensum.opinions.analysis import Analysis, Opinion, Sentence
from consensum.reviews.item import Item, Review
from tests.helpers import PROJECT_ROOT


def make_analysis(sentiments_by_review, ratings=None):
    """Return an analysis over the sample ontology. Each review is a dict from concept name to sentiment."""
    ontology = load_ontology(PROJECT_ROOT / "sample" / "ontology.csv")
    names = list(ontology.hierarchy.names)
    ratings = ratings or [None] * len(sentiments_by_review)
    reviews = tuple(Review(id=str(index), text="text", scaled_rating=rating) for index, rating in enumerate(ratings))
    sentences = [
        Sentence(index, "text", tuple(Opinion(names.index(name), value, name) for name, value in sentiments.items()))
        for index, sentiments in enumerate(sentiments_by_review)
    ]
    return Analysis(Item(id="a", name="A", reviews=reviews), ontology, sentences)

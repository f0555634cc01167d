import pytest

from consensum.ontology.files import load_ontology
from consensum.opinions.extraction import MAX_GENERAL_SENTENCES, analyze_items, mask_name_in_sentences, sample_sentences
from consensum.opinions.sentiment import LinearProbe
from consensum.reviews.item import Item, Review
from consensum.reviews.load import load_items
from tests.helpers import PROJECT_ROOT, REVIEWS


def analyze_item(item, **options):
    ontology = load_ontology(PROJECT_ROOT / "sample/ontology.csv")
    (analysis,) = analyze_items([item], estimator=LinearProbe.load_default(), ontology=ontology, **options)
    return analysis


def extract_sentiments(text):
    (item,) = load_items([text])
    analysis = analyze_item(item)
    names = analysis.ontology.hierarchy.names
    opinions = [*sentence.opinions for sentence in analysis.sentences]
    return {names[opinion.concept]: opinion.sentiment for opinion in opinions}


def test_analyze_items_scores_each_mention_separately():
    sentiments = extract_sentiments("Great sound, but the battery dies.")
    assert sentiments["sound"] > 0.3
    assert sentiments["battery"] < -0.2


def test_analyze_items_reads_the_end_of_a_long_review():
    assert extract_sentiments("and we went on " * 2000 + ", but the battery is terrible")["battery"] < -0.3


def test_analyze_items_counts_and_skips_other_languages():
    (item,) = load_items([*REVIEWS, "Le son est vraiment très mauvais et la batterie ne tient pas.", "Звук ужасный"])
    analysis = analyze_item(item)
    assert analysis.unread == 2
    assert max(sentence.review for sentence in analysis.sentences) == len(REVIEWS) - 1


@pytest.mark.parametrize(("rating", "expected_count"), [(1, MAX_GENERAL_SENTENCES), (None, MAX_GENERAL_SENTENCES + 5)])
def test_skim_limits_general_sentences_of_rated_items_only(rating, expected_count):
    texts = [f"I love it {count} times." for count in range(MAX_GENERAL_SENTENCES + 5)]
    reviews = tuple(Review(id=text, text=text, scaled_rating=rating) for text in texts)
    assert len(analyze_item(Item(id="1", name="Acme", reviews=reviews), skim=True).sentences) == expected_count


@pytest.mark.parametrize(
    ("name", "expected"),
    [("The Acme Boom", "My it beats two it."), ("Sound Box", "My ACME-boom beats two Acmes.")],
)
def test_mask_name_in_sentences_masks_the_name_and_the_brand(name, expected):
    item = Item(id="1", name=name, reviews=())
    assert mask_name_in_sentences(item, sentences=[(0, "My ACME-boom beats two Acmes.")]) == [expected]


def test_sample_sentences_does_not_depend_on_partitioning():
    sentences = [f"sentence {index}" for index in range(100)]
    partial_samples = [*sample_sentences(part, max_count=10) for part in (sentences[:30], sentences[30:])]
    assert sample_sentences(partial_samples, max_count=10) == sample_sentences(sentences, max_count=10)

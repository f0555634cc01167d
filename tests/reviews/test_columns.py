import pytest

from consensum.errors import ConsensumError
from tests.reviews.helpers import list_reviews, load_columns

TEXTS = [f"The battery lasted {hours} hours on my last trip." for hours in range(2, 14)]
REPLIES = [f"Thank you for your review, dear guest number {number}." for number in range(12)]
ADDRESSES = [f"{number} Upper Baker Street London NW1 United Kingdom" for number in range(12)]
CHOICES = ["Through a friend or a colleague", "Through an advertisement on the web"] * 6


@pytest.mark.parametrize("column", ["domain", "Package Name", "Model", "product_handle", "parent_asin"])
def test_item_column_is_detected_and_ignores_case(column):
    dataset = load_columns({column: ["Café", "CAFE\u0301 ", "Beta"] * 4, "text": TEXTS})
    assert [(item.name, len(item.reviews)) for item in dataset.items] == [("Café", 8), ("Beta", 4)]


@pytest.mark.parametrize(
    "other_columns", [{"Owner response": REPLIES}, {"Where": ADDRESSES}, {"How did you find us?": CHOICES}]
)
def test_only_free_text_of_reviewer_is_the_review(other_columns):
    dataset = load_columns(other_columns | {"Tell us more": TEXTS})
    assert [review.text for review in list_reviews(dataset)] == TEXTS


@pytest.mark.parametrize(
    ("columns", "flag"),
    [
        ({"product": ["A", "B"] * 6, "app": ["X", "Y", "Z"] * 4}, "--item-column"),
        ({"company": list("ABCDEFGHIJKL")}, "--item-column"),
        ({"stars": [1, 2] * 6, "score": [4, 5] * 6}, "--rating-column"),
        ({"review_id": [1, 2] * 6}, "--id-column"),
    ],
)
def test_two_readings_name_the_option(columns, flag):
    with pytest.raises(ConsensumError, match=flag):
        load_columns(columns | {"text": TEXTS})


def test_none_turns_detection_off():
    dataset = load_columns(
        {"item": ["A", "B"] * 6, "rating": [5] * 12, "text": TEXTS}, item_column="none", rating_column="none"
    )
    assert (len(dataset.items), dataset.report.columns) == (1, {"text": ("text",)})


def test_review_keeps_other_columns():
    (review,) = list_reviews(load_columns({"text": ["Fine."], "country": ["DE"], "device": [{"os": "iOS"}]}))
    assert dict(review.attributes) == {"country": "DE", "device.os": "iOS"}


def test_pros_and_cons_are_located_in_text():
    dataset = load_columns({"Pros": ["The view", "No Positive"], "Cons": ["Nothing to complain about", "The noise"]})
    spans = [
        [(review.text[start:end], sign) for start, end, sign in review.polar_spans] for review in list_reviews(dataset)
    ]
    assert spans == [[("The view", 1)], [("The noise", -1)]]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Fish &amp; chips, it&#39;s <b>good</b>", "Fish & chips, it's good"),
        ('See <a href="https://example.com">this</a> one', "See this one"),
        ("[b]Great[/b] [url=https://example.com]game[/url]", "Great game"),
        ("(Translated by Google) Good food\n\n(Original)\nGutes Essen", "Good food"),
        ("Gutes Essen\n\n(Translated by Google)\nGood food", "Good food"),
        ("I <3 it: price < 5 and size > 2 [sic], R&D&copy", "I <3 it: price < 5 and size > 2 [sic], R&D&copy"),
    ],
)
def test_markup_is_removed_and_other_text_is_kept(cell, expected):
    assert [review.text for review in list_reviews(load_columns({"text": [cell]}))] == [expected]

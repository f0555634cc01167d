import random

import pytest

from consensum.errors import ConsensumError
from consensum.reviews.ratings import classify_rating
from tests.reviews.helpers import list_reviews, load_columns

TEXT_BY_SIGN = {"+": "Excellent, I love it.", "0": "It arrived on Monday.", "-": "Terrible, I hate it."}


def load_ratings(ratings, signs=None, column="rating", items=None, **options):
    texts = [TEXT_BY_SIGN[sign] for sign in signs or "0" * len(ratings)]
    return load_columns({column: ratings, "text": texts} | ({"item": items} if items else {}), **options)


def format_signs(dataset):
    """Return "+", "0" or "-" for each rated review, and "?" for each unrated one."""
    ratings = [review.scaled_rating for review in list_reviews(dataset)]
    return "".join("?" if rating is None else "0+-"[classify_rating(rating)] for rating in ratings)


@pytest.mark.parametrize(
    ("column", "ratings", "scale", "expected"),
    [
        ("Ratings", [1, 2, 3, 4, 5], "1-5", "--0++"),
        ("rating", [5] * 9, "1-5", "+" * 9),
        ("rating", [1, 1, 1], "1-5", "---"),
        ("rating", [5] * 9 + [55], "1-5", "+" * 9 + "?"),
        ("rating", [5, 4, 2, 0], "1-5", "++-?"),
        ("rating", [5, "", 1, "#DIV/0!", None], "1-5", "+?-??"),
        ("rating", [10, 20, 30, 40, 50], "10-50", "--0++"),
        ("rating", ["40 of 50", "40/50", "10 out of 50"], "10-50", "++-"),
        ("rating", [2, 4, 5, 8, 10], "1-10", "--0++"),
        ("rating", ["4/10", "5/10"], "1-10", "-0"),
        ("rating", [15, 52, 83, 97], "0-100", "-0++"),
        ("rating", ["20%", "90%"], "0-100", "-+"),
        ("rating", [-2, -1, 0, 1, 2], "-2-2", "--0++"),
        ("rating", ["4,5", "1,5", "4.5E+00"], "1-5", "+-+"),
        ("rating", ["★★★★☆", "★☆☆☆☆"], "1-5", "+-"),
        ("rating", ["FIVE", "two stars"], "1-5", "+-"),
        ("rating", ["5 - Excellent", "1 - Poor"], "1-5", "+-"),
        ("rating", ["Very good", "average", "TERRIBLE"], "words", "+0-"),
        ("rating", ["thumbs up", "👎"], "thumbs up or down", "+-"),
        ("recommended", [True, False], "thumbs up or down", "+-"),
        ("Recommended IND", [1, 1], "thumbs up or down", "++"),
        ("Rating (1-10)", [4, 5], "1-10", "-0"),
        ("NPS", [0, 6, 7, 8, 9, 10], "NPS 0-10", "--00++"),
        ("How likely are you to recommend us?", [6, 9], "NPS 0-10", "-+"),
    ],
)
def test_scale_is_settled_from_cells_and_header(column, ratings, scale, expected):
    dataset = load_ratings(ratings, column=column)
    assert (dataset.report.rating_scale, format_signs(dataset)) == (scale, expected)


def test_outlier_is_reported():
    (notice,) = load_ratings([5] * 9 + [55]).report.notices
    assert notice == "Ratings outside the scale 1-5, such as 55, count as unrated: 1."


def test_scale_is_settled_before_item_filter():
    dataset = load_ratings([4, 5, 9, 10, 8], items=list("AABBB"), item="A")
    assert (dataset.report.rating_scale, format_signs(dataset)) == ("1-10", "-0")


def test_stated_denominator_precedes_option_and_option_precedes_values():
    assert format_signs(load_ratings(["4/10", "5/10"], rating_scale="1-5")) == "-0"
    dataset = load_ratings([4, 5], rating_scale="1-10")
    assert (dataset.report.rating_scale_source, format_signs(dataset)) == ("option", "-0")
    assert format_signs(load_ratings([1, 6], rating_scale="6-1")) == "+-"


@pytest.mark.parametrize(
    ("ratings", "signs", "items", "message"),
    [
        ([1] * 5 + [5] * 5, "+++++-----", None, "contradict"),
        ([1] * 5 + [2] * 5, "-----+++++", None, "contradict"),
        ([5] * 6 + [9, 10, 8, 2], "+++++++++-", list("AAAAAABBBB"), "mix the scales 1-5 and 1-10"),
        ([5, 4, 5, 90, 85, 70], None, None, "mix the scale 1-5"),
        (["9/10", 5, 4, 5], None, None, "some state the scale 1-10"),
    ],
)
def test_untrustworthy_ratings_give_no_verdict(ratings, signs, items, message):
    dataset = load_ratings(ratings, signs, items=items)
    assert (dataset.report.rating_scale, set(format_signs(dataset))) == (None, {"?"})
    assert message in dataset.report.notices[0]


@pytest.mark.parametrize("ratings", [[4, 5, 4, 5, 3, 7], [23, 41, 38, 47]])
def test_ambiguous_scale_names_option(ratings):
    with pytest.raises(ConsensumError, match="--rating-scale"):
        load_ratings(ratings)


def test_rating_without_text_is_not_a_review():
    dataset = load_columns({"rating": [5, 1, None], "text": ["Fine.", "", ""]})
    (item,) = dataset.items
    assert (len(item.reviews), len(item.rating_only_reviews)) == (1, 1)
    assert dataset.report.excluded == {"blank": 1, "rating_only": 1}


@pytest.mark.parametrize("seed", range(20))
def test_bad_cell_and_row_order_change_no_other_rating(seed):
    generator = random.Random(seed)
    scale_values = generator.choice([range(1, 6), range(1, 11), range(10, 51, 10), range(1, 101)])
    ratings = generator.choices(scale_values, k=generator.randint(60, 200))
    expected = {review.rating: review.scaled_rating for review in list_reviews(load_ratings(ratings))}
    bad_cell = generator.choice([555, -99, "#N/A", "not rated", ""])
    noisy_ratings = generator.sample([*ratings, bad_cell], len(ratings) + 1)
    actual = {review.rating: review.scaled_rating for review in list_reviews(load_ratings(noisy_ratings))}
    assert actual == expected | {None: None}

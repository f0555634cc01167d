import pytest

from consensum.text.item_names import NameMasker, list_name_variants, remove_item_name


def test_list_name_variants_drops_articles_and_short_parts():
    assert list_name_variants("The Big Sleep: II") == [["Big", "Sleep", "II"], ["Big", "Sleep"], ["II"]]
    assert list_name_variants("The Big Sleep: II", min_part_length=3) == [["Big", "Sleep", "II"], ["Big", "Sleep"]]


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({}, "the SPIDER-MAN, Spiderman's, up, Ups", "the X, X's, X, Ups"),
        ({"articles": ["the"]}, "The Spider Man, a Spider Man", "X, a X"),
        ({"require_separator": True}, "Spider-Man, Spiderman", "X, Spiderman"),
        ({"require_capital": True}, "Up gives up on spider man", "X gives up on X"),
        ({"match_plural": True}, "two Ups", "two X"),
        ({"match_possessive": True}, "Up’s plot", "X plot"),
    ],
)
def test_name_masker_applies_each_option(options, text, expected):
    assert NameMasker([["Spider", "Man"], ["Up"]], replacement="X", **options).mask_text(text) == expected


def test_remove_item_name_removes_each_part_with_its_article():
    assert remove_item_name("A new hope is Star Wars's best", name="Star Wars: A New Hope").split() == ["is", "best"]


@pytest.mark.parametrize("name", ["", "(?!"])
def test_remove_item_name_ignores_a_name_without_words(name):
    assert remove_item_name("The plot is thin.", name=name) == "The plot is thin."

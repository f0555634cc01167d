"""The rule-based checks of generated text."""

import pytest

from consensum.summarizers.writer.checks import (
    has_unsupported_entity,
    has_wrong_subject,
    is_well_formed,
    split_contrast,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Strong work by Tom Hanks lifts Big.", False),
        ("Tom Cruise lifts Big.", True),
        ("Big is lifted by Streep.", True),
        ("Big runs for 90 minutes.", False),
        ("Big runs for 9 minutes.", True),
    ],
)
def test_has_unsupported_entity_checks_names_and_numbers(text, expected):
    assert has_unsupported_entity(text, source_text="big tom hanks is on a cruise for 90 minutes") == expected


def test_has_unsupported_entity_treats_initials_as_one_name():
    assert has_unsupported_entity("W.E. is a dream.", source_text="w is for e")


def test_has_wrong_subject_detects_another_title():
    assert has_wrong_subject("Though the horses are fine, Seabiscuit is dull.", item_name="Hidalgo")
    assert not has_wrong_subject("Like Seabiscuit, Hidalgo is dull. The story is thin.", item_name="Hidalgo")


def test_split_contrast_returns_both_clauses():
    assert split_contrast("Despite a fine cast, it is slow, long and dull.")[0] == "a fine cast"
    assert split_contrast("It is slow, but it is moving.") == ("It is slow", "it is moving.")
    assert not split_contrast("It is nothing but fun.")


def test_is_well_formed_ignores_repetition_of_the_item_name():
    assert is_well_formed("Big Fish is visually stunning, with a big heart.", item_name="Big Fish")


@pytest.mark.parametrize(
    "text",
    [
        "It is visually stunning and visually stunning.",
        "It is fun, warm, wise, dark, odd, long.",
        "It is a fine",
        "It is really quite an.",
    ],
)
def test_is_well_formed_rejects_repetition_long_lists_and_fragments(text):
    assert not is_well_formed(text, item_name="Big Fish")

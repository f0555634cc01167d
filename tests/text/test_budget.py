import pytest

from consensum.text.budget import count_words, take_within_budget

RANKING = ["a b c", "d e f g", "h"]


def test_count_words_splits_at_any_whitespace():
    assert count_words(" well-made,\tcheap\n- ok ") == 4


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"max_words": None}, RANKING),
        ({"max_words": None, "max_count": 2}, ["a b c", "d e f g"]),
        ({"max_words": 4}, ["a b c", "h"]),
        ({"max_words": 4, "contiguous": True}, ["a b c"]),
        ({"max_words": 2, "contiguous": True}, ["h"]),
        ({"max_words": 2, "always_take_first": True}, ["a b c"]),
    ],
)
def test_take_within_budget_respects_its_limits(options, expected):
    assert take_within_budget(RANKING, **options) == expected


def test_take_within_budget_stops_reading_when_the_budget_is_spent():
    indices = iter(range(3))
    assert take_within_budget(indices, get_text=RANKING.__getitem__, max_words=3) == [0]
    assert next(indices) == 1

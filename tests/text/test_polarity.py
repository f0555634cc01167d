import pytest

from consensum.text.polarity import classify_polarity


@pytest.mark.parametrize(("sentiment", "expected"), [(-0.16, -1), (-0.15, 0), (0, 0), (0.15, 0), (0.16, 1)])
def test_classify_polarity_treats_the_threshold_as_neutral(sentiment, expected):
    assert classify_polarity(sentiment) == expected

import pytest

from consensum.text.focus import ParsedFocus, parse_focus


@pytest.mark.parametrize(
    ("focus", "topic", "sign"),
    [
        ("Negative  Battery life", "battery life", -1),
        ("positive", "", 1),
        ("sound", "sound", 0),
        ("positive negative sound", "sound", 0),
        ("false-positive rate", "false-positive rate", 0),
    ],
)
def test_parse_focus_separates_topic_and_sign(focus, topic, sign):
    assert parse_focus(focus) == ParsedFocus(topic=topic, sign=sign)

"""Parsing of the `focus` option."""

import re
from typing import NamedTuple

SIGN_BY_WORD = {"positive": 1, "negative": -1}
_POLARITY_WORD = re.compile(rf"(?<![\w'’-])(?:{'|'.join(SIGN_BY_WORD)})(?![\w'’-])")


class ParsedFocus(NamedTuple):
    """The parts of a focus. `topic` is empty, or `sign` is 0, where the focus leaves it open."""

    topic: str
    sign: int


def parse_focus(focus: str) -> ParsedFocus:
    """Split a focus such as "negative battery" into its lower-case topic and its sign."""
    text = focus.lower()
    sign = sum({SIGN_BY_WORD[word] for word in _POLARITY_WORD.findall(text)})
    return ParsedFocus(" ".join(_POLARITY_WORD.sub(" ", text).split()), sign)

"""Splitting of text into verbatim sentences, also where spaces and periods are missing."""

import re
from collections.abc import Iterator

MAX_SENTENCE_LENGTH = 600  # characters

_BOUNDARY = re.compile(
    r"""
      [.!?…。！？]+["”')\]]*(?:\s+|(?=[A-Z*•][A-Za-z\ '’]|\d[.)]\s*[A-Za-z])      # final punctuation
                           |(?<=[a-z]{3}\.)(?=[a-z]{4})|(?<=\.\.)|(?<=[。！？]))
    | \s*\n\s*\n\s*                                # a blank line
    | \s*\n\s*(?![a-z\s])                          # a line break, unless the sentence continues in lower case
    | \s*[•●➡✔★]+\s*                               # a bullet
    | (?<=[a-z]{3})(?=\d{1,2}[.)]\ ?[A-Z])         # a list number attached to the previous word
    | (?<=[a-z]{4})(?=(?:The|This|It|I|But|And|Very|Good|Sound|Pros|Cons|Overall)\b)  # an attached first word
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"(?i:\b(?:dr|drs|mr|mrs|ms|prof|st|vs|rs|jr|sr|approx|appt|e\.g|i\.e|u\.s|a\.m|p\.m|mt|ft|inc|www))\.$"
    r"|(?<![\w'’])[A-HJ-Z]\.$"
)
_ABBREVIATION_LOOKBEHIND = 7  # characters
_LIST_MARKER = re.compile(r"(?:[-–*>#)\s]|\(?\d{1,2}[.)](?!\d))+")


def split_sentences(text: str) -> list[str]:
    """Return the sentences as substrings of `text`. One that exceeds `MAX_SENTENCE_LENGTH` is split further."""
    sentences: list[str] = []
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        if not _ends_abbreviation(text, boundary):
            sentences += _split_into_chunks(text[start : boundary.end()])
            start = boundary.end()
    sentences += _split_into_chunks(text[start:])
    return sentences


def _ends_abbreviation(text: str, boundary: re.Match[str]) -> bool:
    index = boundary.start()
    if not text.startswith(".", index) or "\n" in boundary[0]:
        return False
    return _ABBREVIATION.search(text, max(index - _ABBREVIATION_LOOKBEHIND, 0), index + 1) is not None


def _split_into_chunks(sentence: str) -> Iterator[str]:
    """Yield `sentence` without its list marker, in chunks of at most `MAX_SENTENCE_LENGTH` characters."""
    marker = _LIST_MARKER.match(sentence)
    start = marker.end() if marker else 0
    while start < len(sentence):
        end = start + MAX_SENTENCE_LENGTH
        if end < len(sentence):
            end = _find_chunk_end(sentence, start + MAX_SENTENCE_LENGTH // 2, end)
        if chunk := sentence[start:end].strip(" \t\n•●➡✔★").strip():
            yield chunk
        start = end


def _find_chunk_end(sentence: str, min_end: int, max_end: int) -> int:
    """Return the index after the last comma in the range, or else after the last space, or else `max_end`."""
    for separator in (", ", " "):
        if (index := sentence.rfind(separator, min_end, max_end)) >= 0:
            return index + 1
    return max_end

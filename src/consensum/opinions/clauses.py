"""Splitting of a sentence into clauses, so that each mention gets its own sentiment."""

import re
from collections.abc import Sequence

from consensum.ontology.concepts import Mention
from consensum.text.lexicon import get_pos_tag, is_opinion_word, split_words

_CONTRAST_WORDS = (
    r"(?<!nothing )(?<!anything )(?<!help )but(?! also)|however|although|(?:even )?though|(?<=, )yet|whereas"
    r"|(?<=, )while|except(?: for| that)?|despite|other than|apart from|aside from|otherwise"
)
_SEPARATOR = re.compile(rf"(?P<hard>\b(?:{_CONTRAST_WORDS})\b|;| -+ )|,(?!\d)(?: and\b)?|\band\b|[&:()]", re.IGNORECASE)
_SPACE_BEFORE_CLITIC = re.compile(r" (?=n't\b|'(?:s|ve|ll|d|m|re)\b)")
_REPEATED_PUNCTUATION = re.compile(r"([^\w\s])\1+")
_STRIPPED_CHARACTERS = ' ,.;:-–()"“”'

type Span = tuple[int, int]  # start and end offsets


def split_clauses(sentence: str, mentions: Sequence[Mention]) -> list[Span]:
    """Return the spans of the clauses, in order.

    A hard separator, such as "but" or a semicolon, always starts a clause. A soft one, such as a comma or "and",
    starts a clause only between two complete opinions.
    """
    spans: list[Span] = []
    for (start, end), follows_hard_separator in _split_segments(sentence, mentions):
        if (
            follows_hard_separator
            or _is_leading_concession(sentence, spans)
            or (_is_complete(sentence, spans[-1], mentions) and _is_complete(sentence, (start, end), mentions))
        ):
            spans.append((start, end))
        else:
            previous_start, _ = spans[-1]
            spans[-1] = (previous_start, end)
    return spans


def _split_segments(sentence: str, mentions: Sequence[Mention]) -> list[tuple[Span, bool]]:
    """Split at each separator outside `mentions`. A span's flag is True at the start or after a hard separator."""
    segments: list[tuple[Span, bool]] = []
    start = 0
    follows_hard_separator = True
    for separator in _SEPARATOR.finditer(sentence):
        if any(mention.start < separator.end() and separator.start() < mention.end for mention in mentions):
            continue
        if sentence[start : separator.start()].strip(_STRIPPED_CHARACTERS):
            segments.append(((start, separator.start()), follows_hard_separator))
            follows_hard_separator = False
        if separator["hard"]:
            follows_hard_separator = True
        start = separator.end()
    if sentence[start:].strip(_STRIPPED_CHARACTERS):
        segments.append(((start, len(sentence)), follows_hard_separator))
    return segments or [((0, len(sentence)), True)]


def _is_leading_concession(sentence: str, spans: Sequence[Span]) -> bool:
    """Return True if the only span follows a leading word such as "although" and ends at a comma."""
    if len(spans) != 1:
        return False
    start, end = spans[0]
    return start > 2 and sentence[end] == ","


def _is_complete(sentence: str, span: Span, mentions: Sequence[Mention]) -> bool:
    """Return True if `span` has a mention, and an opinion word or a verb outside its mentions."""
    start, end = span
    mention_texts = [sentence[mention.start : mention.end] for mention in mentions if start <= mention.start < end]
    if not mention_texts:
        return False
    mention_words = {word for text in mention_texts for word in split_words(text)}
    other_words = (word for word in split_words(sentence[start:end]) if word not in mention_words)
    return any(is_opinion_word(word) or get_pos_tag(word).startswith(("VB", "MD")) for word in other_words)


def normalize_clause(clause: str) -> str:
    """Normalize case, spacing and punctuation, so that clauses that differ only in these are scored once."""
    text = " ".join(clause.lower().replace("’", "'").split())
    text = _SPACE_BEFORE_CLITIC.sub("", text)
    return _REPEATED_PUNCTUATION.sub(r"\1", text).strip(_STRIPPED_CHARACTERS) or text

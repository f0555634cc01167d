"""Rule-based checks that a generated text must pass."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from consensum.summarizers.writer.statements import has_personal_pronoun
from consensum.text.budget import count_words
from consensum.text.item_names import remove_item_name
from consensum.text.lexicon import get_pos_tag
from consensum.text.sentence_index import list_content_stems
from consensum.text.stems import stem_text

MIN_WORDS = 4
ENTITY_TAGS = ("NNP", "UNK", "CD")
# In a claim that one thing outweighs another, the model seldom gets both things and the direction right.
TRADE_OFF_WORDS = ("enough", "compensate", "overcome", "offset")
_TRADE_OFF = re.compile(rf"\b(?:{'|'.join(TRADE_OFF_WORDS)}|makes? up for)\b")
# A list of five or more words, stray punctuation, or a sentence that ends in an article or a conjunction.
_MALFORMED = re.compile(r"(, [\w-]+){4}|\||\.\.|\[|-- --|\b(?:an?|the|and|but|or|its)[.!]")
# Initials, a run of capitalized words, or a number.
_ENTITY = re.compile(r"\b(?:[A-Z]\.){2,}|\b[A-Z][^\W_]*(?:[ -][A-Z][^\W_]*)*|\d+(?:[.,]\d+)*[^\W_]*")
_LEADING_CONTRAST = re.compile(r"(?i)\s*(?:despite|while|(?:al)?though) (.+?), (.+)")
_TRAILING_CONTRAST = re.compile(r"(.+?)(?:,| --) (?:but|yet|(?:al)?though) (.+)")


class _Entity(NamedTuple):
    name: str  # in lower case
    following_text: str


def is_well_formed(text: str, item_name: str) -> bool:
    """Return True if `text` is complete and impersonal, and has no repetition, trade-off claim or malformed part."""
    masked_text = remove_item_name(text, item_name)
    return (
        _is_complete(text)
        and count_words(masked_text) >= MIN_WORDS
        and not _MALFORMED.search(masked_text)
        and not _TRADE_OFF.search(masked_text)
        and not has_personal_pronoun(masked_text)
        and not _has_duplicates(list(pairwise(stem_text(masked_text))))
        and not _has_duplicates(list_content_stems(masked_text))
    )


def split_contrast(text: str) -> tuple[str, ...]:
    """Return the two clauses of a contrast such as "X, but Y", or an empty tuple if `text` has none."""
    match = _LEADING_CONTRAST.match(text) or _TRAILING_CONTRAST.match(text)
    return match.groups() if match else ()


def has_unsupported_entity(text: str, source_text: str) -> bool:
    """Return True if a name or a number in `text` is absent from the lower-case `source_text`."""
    return any(not re.search(rf"(?<!\w){re.escape(entity.name)}(?!\w)", source_text) for entity in _find_entities(text))


def has_wrong_subject(text: str, item_name: str) -> bool:
    """Return True if `text` says "X is ..." of an entity other than the item, such as a film that a review cites."""
    return any(
        entity.following_text.startswith(" is ") and entity.name not in item_name.lower()
        for entity in _find_entities(text)
    )


def _is_complete(text: str) -> bool:
    """Return True if `text` has final punctuation, and balanced parentheses and quotation marks."""
    has_final_punctuation = text.rstrip("\"'”)").endswith((".", "!"))
    return has_final_punctuation and text.count("(") == text.count(")") and text.count('"') % 2 == 0


def _has_duplicates(values: Sequence[Hashable]) -> bool:
    return len(set(values)) < len(values)


def _find_entities(text: str) -> Iterator[_Entity]:
    for match in _ENTITY.finditer(text):
        words = match[0].lower().split(" ")
        preceding_text = text[: match.start()].rstrip(' "“')
        starts_sentence = not preceding_text or preceding_text.endswith((".", "!", "?"))
        if starts_sentence and get_pos_tag(words[0]) not in ENTITY_TAGS:  # capitalized only for its position
            words = words[1:]
        if words:
            yield _Entity(" ".join(words), text[match.end() :])

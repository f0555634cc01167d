"""Removal of what is not the reviewer's words: HTML, BBCode, a site's boilerplate, and non-answers."""

import html
import re
from functools import cache

from consensum.errors import ConsensumError
from consensum.reviews.layouts import compile_pattern, load_layouts

MAX_REVIEW_CHARACTERS = 2_000_000
MAX_NON_ANSWER_LENGTH = 50
FILLER_CHARACTERS = " \t\n.,!?-–—_*/…"

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
# A tag's attributes must have values, so that "a<b and c>d" stays text.
_ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))*+\s*+/?"""


def clean_texts(texts: list[str]) -> list[str]:
    """Return `texts`, which are stripped, without markup and boilerplate."""
    if max(map(len, texts), default=0) > MAX_REVIEW_CHARACTERS:
        raise ConsensumError(f"A review is longer than the limit of {MAX_REVIEW_CHARACTERS:,} characters. Split it.")
    texts = [
        _remove_markup(text) if "<" in text or "&" in text or "[" in text or "\r" in text else text for text in texts
    ]
    for rule in load_layouts()["text"]["boilerplate"]:
        trigger, pattern = rule["trigger"], compile_pattern(rule["pattern"])
        texts = [pattern.sub("", text).strip() if trigger in text else text for text in texts]
    return texts


def blank_non_answers(texts: list[str]) -> list[str]:
    """Return `texts` with an empty string for each that says nothing, such as "N/A" or "-"."""
    non_answers = {"", *load_layouts()["text"]["non_answers"]}
    return [
        ""
        if len(text) <= MAX_NON_ANSWER_LENGTH and text.lower().replace("’", "'").strip(FILLER_CHARACTERS) in non_answers
        else text
        for text in texts
    ]


def is_denial(text: str) -> bool:
    """Return True if pros or cons open by saying that there are none."""
    return compile_pattern(load_layouts()["text"]["denial"]).match(text) is not None


def _remove_markup(text: str) -> str:
    cleaned = text.replace("\r\n", "\n").replace("\r", "\n")
    if "&" in cleaned:
        for _ in range(2):  # some exports escape twice
            cleaned = _ENTITY.sub(lambda match: html.unescape(match[0]).replace("\xa0", " "), cleaned)
    for opening_character, pattern, replacement in _compile_tag_rules():
        if opening_character in cleaned:
            cleaned = pattern.sub(replacement, cleaned)
    return cleaned.strip()


@cache
def _compile_tag_rules() -> list[tuple[str, re.Pattern[str], str]]:
    tags = load_layouts()["text"]
    rules = [
        ("<", r"(?is)<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<]*?-->", ""),
        ("<", r"(?i)</?br\s*/?>", "\n"),
        ("<", rf"(?i)(?:</?(?:{tags['html_block_tags']}){_ATTRIBUTES}>\s*)+", "\n\n"),
        ("<", rf"(?i)</?(?:{tags['html_tags']}){_ATTRIBUTES}>", ""),
        ("[", r"(?i)\[img\][^\[]*\[/img\]", ""),
        ("[", rf"(?i)(?:\[/?(?:{tags['bbcode_block_tags']})(?:=[^\[\]]*)?\]\s*)+", "\n\n"),
        ("[", rf"(?i)\[/?(?:{tags['bbcode_tags']})(?:=[^\[\]]*)?\]", ""),
    ]
    return [(character, compile_pattern(pattern), replacement) for character, pattern, replacement in rules]

"""Word tokens for the trained models, with the item's title masked."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from consensum.text.item_names import NameMasker, list_name_variants, split_article

TITLE_TOKEN = "<title>"
MIN_TITLE_PART_LENGTH = 3

# The tokenizer that the vocabularies of stored models depend on. Its tokens are joined into text again, so unlike
# `lexicon.WORD_PATTERN` and `stems.TOKEN_PATTERN` it keeps hyphenated words, numbers, dashes and ellipses whole.
_TOKEN_PATTERN = re.compile(r"<title>|'s\b|\w+(?:(?:-|'(?!s\b)|(?<=\d)[.,](?=\d))\w+)*|--+|\.\.\.|[^\w\s]")
_LANGUAGE_NOTE = re.compile(r"\[full review in \w+\]", re.IGNORECASE)
_PUNCTUATION_TABLE = str.maketrans({"’": "'", "‘": "'", "“": " ", "”": " ", '"': " ", "—": " -- ", "…": "..."})


@lru_cache(maxsize=64)
def _create_title_masker(title: str) -> NameMasker:
    variants = list_name_variants(title, min_part_length=MIN_TITLE_PART_LENGTH)
    article, _ = split_article(title.lstrip())
    return NameMasker(variants, f" {TITLE_TOKEN} ", articles=[article] if article else [], require_capital=True)


def _tokenize_with_case(text: str, title: str) -> list[str]:
    text = _LANGUAGE_NOTE.sub(" ", text).translate(_PUNCTUATION_TABLE)
    return _TOKEN_PATTERN.findall(_create_title_masker(title).mask_text(text))


def tokenize(text: str, title: str = "") -> list[str]:
    """Return the lower-case tokens of `text`, with the token `TITLE` for each mention of `title`."""
    return [token.lower() for token in _tokenize_with_case(text, title)]


def collect_spellings(texts: Iterable[str], title: str = "") -> dict[str, str]:
    """Map each token to its most frequent spelling inside a sentence, unless that spelling is in lower case."""
    spelling_counts: Counter[str] = Counter()
    for text in texts:
        tokens = _tokenize_with_case(text, title)
        spelling_counts.update(token for previous_token, token in pairwise(tokens) if previous_token not in ".!?")
    spellings: dict[str, str] = {}
    for spelling, _ in spelling_counts.most_common():
        spellings.setdefault(spelling.lower(), spelling)
    return {token: spelling for token, spelling in spellings.items() if token != spelling}

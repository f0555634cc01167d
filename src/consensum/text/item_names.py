"""Masking of an item's name in text. Stored models and reported metrics depend on the exact matches."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

ARTICLES = ("the", "an", "a")

_LEADING_ARTICLE = re.compile(rf"({'|'.join(ARTICLES)})\s+", re.IGNORECASE)
_SUBTITLE_SEPARATOR = re.compile(r":| - ")
# Unlike `lexicon.WORD_PATTERN`, it splits at apostrophes, so that a name matches with either kind or with none.
_NAME_WORD = re.compile(r"[^\W_]+")

type NameVariant = Sequence[str]  # the words of one form of a name


def split_article(name: str) -> tuple[str, str]:
    """Return the article that `name` starts with, or an empty string, and the rest of `name`."""
    if match := _LEADING_ARTICLE.match(name):
        return match[1], name[match.end() :]
    return "", name


def list_name_variants(name: str, *, min_part_length: int = 1) -> list[NameVariant]:
    """Return the words of `name` and of each part around a colon or a dash, without their leading articles.

    A part that is one word of fewer than `min_part_length` characters is omitted.
    """
    variants: list[NameVariant] = []
    for part in (name, *_SUBTITLE_SEPARATOR.split(name)):
        _, remainder = split_article(part.lstrip())
        words = _NAME_WORD.findall(remainder)
        is_short_part = part != name and len(words) == 1 and len(words[0]) < min_part_length
        if words and not is_short_part:
            variants.append(words)
    return variants


class NameMasker:
    """Replaces the variants of a name, in any case and with any punctuation between their words.

    Args:
        variants: The forms of the name. Where several match at one position, the first is replaced.
        replacement: The text that replaces each match.
        articles: Words that are replaced together with the name that follows them.
        require_separator: Do not match words that are written as one, such as "Spiderman" for "Spider Man".
        require_capital: Match a one-word variant only if it is capitalized: "Up", but not "gives up".
        match_plural: Also replace a final "s".
        match_possessive: Also replace a final "'s".
    """

    def __init__(
        self,
        variants: Iterable[NameVariant],
        replacement: str,
        *,
        articles: Sequence[str] = (),
        require_separator: bool = False,
        require_capital: bool = False,
        match_plural: bool = False,
        match_possessive: bool = False,
    ) -> None:
        alternatives = "|".join(_build_variant_regex(words, require_separator, require_capital) for words in variants)
        article = rf"(?:(?:{'|'.join(articles)})\s+)?" if articles else ""
        plural = "s?" if match_plural else ""
        possessive = r"(?:\s*['’]s\b)?" if match_possessive else ""
        regex = rf"\b{article}(?:{alternatives}){plural}\b{possessive}"
        self._pattern = re.compile(regex, re.IGNORECASE) if alternatives else None
        self._replacement = replacement

    def mask_text(self, text: str) -> str:
        """Return `text` with every match replaced."""
        return self._pattern.sub(self._replacement, text) if self._pattern else text


def _build_variant_regex(words: NameVariant, require_separator: bool, require_capital: bool) -> str:
    if require_capital and len(words) == 1:
        (word,) = words
        return f"(?-i:{re.escape(word[0].upper())}){re.escape(word[1:])}"
    separator = r"\W+" if require_separator else r"\W*"
    return separator.join(map(re.escape, words))


def remove_item_name(text: str, name: str) -> str:
    """Replace each variant of `name` with a space, together with any article and possessive ending."""
    for masker in _create_removal_maskers(name):
        text = masker.mask_text(text)
    return text


@lru_cache(maxsize=1024)
def _create_removal_maskers(name: str) -> list[NameMasker]:
    # One pass for each variant, as in the reference metric script: a removal can join the words of a later variant.
    return [NameMasker([words], " ", articles=ARTICLES, match_possessive=True) for words in list_name_variants(name)]

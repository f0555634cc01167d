"""Detection of reviews that the English models cannot analyze."""

import re

lazy import py3langid

from consensum.text.lexicon import get_pos_tag, load_vader

SAMPLE_LENGTH = 1000  # characters
MIN_ENGLISH_SHARE = 0.6  # of the letters
LAST_LATIN_CHARACTER = "\u024f"
SHORT_TEXT_WORD_COUNT = 2
# The log-probability margin over English at which another language is accepted.
LANGUAGE_MARGIN = 8
SHORT_TEXT_LANGUAGE_MARGIN = 12

# Unlike `lexicon.WORD_PATTERN`, it drops digits and punctuation, which are no evidence of a language.
_LETTER_RUN = re.compile(r"[^\W\d_]+")


def is_english(text: str) -> bool:
    """Return True unless there is clear evidence of another language.

    The lexicon decides most texts, so the language identifier is rarely loaded.
    """
    words = _LETTER_RUN.findall(text[:SAMPLE_LENGTH].lower())
    letter_count = sum(map(len, words))
    english_letter_count = sum(
        len(word) for word in words if word.isascii() and get_pos_tag(word) not in ("UNK", "NNP", "FW")
    )
    if english_letter_count >= MIN_ENGLISH_SHARE * letter_count:
        return True
    non_latin_letter_count = sum(len(word) for word in words if max(word) > LAST_LATIN_CHARACTER)
    if non_latin_letter_count > letter_count / 2:
        return False
    is_short = len(words) <= SHORT_TEXT_WORD_COUNT
    if is_short and any(word in load_vader().lexicon for word in words):
        return True
    scores = dict(py3langid.rank(" ".join(words)))
    margin = SHORT_TEXT_LANGUAGE_MARGIN if is_short else LANGUAGE_MARGIN
    return max(scores.values()) - scores["en"] < margin

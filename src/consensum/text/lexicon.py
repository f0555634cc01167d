"""English words: their usual part of speech (Brill's lexicon, from TextBlob) and their valence (VADER)."""

import re
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

# The tokenizer of the part-of-speech rules. Unlike `stems.TOKEN_PATTERN` and `tokens._TOKEN_PATTERN`, it keeps every
# contraction whole and splits hyphenated words, so that "noise-cancelling" matches "noise cancelling".
WORD_PATTERN = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|[^\w\s-]|-(?!\w)")
FUNCTION_TAGS = frozenset(["DT", "IN", "CC", "PRP", "PRP$", "TO", "MD", "WDT", "WP", "WRB", "EX", "CD", "RP", "PDT"])
COPULAS = frozenset(["is", "are", "was", "were", "isn't", "aren't", "wasn't", "weren't", "seems", "feels", "looks"])
MIN_OPINION_VALENCE = 1  # VADER's valences range from -4 to 4
MIN_PLURAL_LENGTH = 4


@cache
def _load_pos_tags() -> dict[str, str]:
    # Read as a file, because importing TextBlob would load all of NLTK.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lines = path.read_text("utf-8").splitlines()
    return dict(line.split(" ")[:2] for line in lines if " " in line and line[0] != ";")


@cache
def load_vader() -> SentimentIntensityAnalyzer:
    """Return the shared VADER analyzer. Its `lexicon` maps each word to a valence."""
    return SentimentIntensityAnalyzer()


def split_words(text: str) -> list[str]:
    """Return the lower-case words and punctuation marks of `text`."""
    return WORD_PATTERN.findall(text.lower().replace("’", "'"))


@lru_cache(maxsize=2**18)
def get_pos_tag(word: str) -> str:
    """Return the Penn Treebank tag of a lower-case word: `UNK` if it is not listed, and `.` for punctuation."""
    if not word[0].isalnum():
        return "."
    if any(map(str.isdigit, word)) and not word[0].isalpha():
        return "CD"
    if "'" in word:
        return "MD" if word.endswith("n't") else get_pos_tag(word.partition("'")[0])
    if word == "i":
        return "PRP"
    tags = _load_pos_tags()
    if tag := tags.get(word):
        return tag
    return "NNP" if word.capitalize() in tags else "UNK"


@lru_cache(maxsize=2**20)
def singularize(word: str) -> str:
    """Return the singular of a lower-case noun, without a possessive ending."""
    word = word.removesuffix("'s")
    if len(word) < MIN_PLURAL_LENGTH or not word.endswith("s"):
        return word
    if word.endswith(("ss", "us", "is")) or word in ("lens", "news"):
        return word
    if word.endswith("ies") and word[:-1] not in _load_pos_tags():
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "shes", "lenses")):
        return word[:-2]
    if word.endswith("ches") and word[:-1] not in _load_pos_tags():
        return word[:-2]
    return word[:-1]


def normalize_phrase(phrase: str) -> tuple[str, ...]:
    """Return the lower-case, singular words of `phrase`, which are equal for all its inflections."""
    return tuple(singularize(word) for word in split_words(phrase) if word[0].isalnum())


def is_opinion_word(word: str) -> bool:
    """Return True for an adjective, or for any other word but a noun that has `MIN_OPINION_VALENCE`."""
    tag = get_pos_tag(word)
    if tag.startswith("JJ"):
        return True
    return not tag.startswith("NN") and abs(load_vader().lexicon.get(word, 0)) >= MIN_OPINION_VALENCE

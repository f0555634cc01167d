"""The quality of a sentence as a quote: whether it is self-contained, and how typical its words are."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from consensum.text.lexicon import FUNCTION_TAGS, get_pos_tag, load_vader, singularize, split_words

MIN_READABILITY = 0.5
MIN_WORD_COUNT = 4
MAX_WORD_COUNT = 18
MAX_VERB_COUNT = 3
GENERIC_WORD_WEIGHT = 0.3

_FINITE_VERB_TAGS = frozenset(["VBZ", "VBP", "VBD", "MD"])
_FIRST_PERSON_WORDS = frozenset(["i", "my", "me", "we", "our", "us", "i'm", "i've", "am"])
_LEADING_CONNECTIVE = re.compile(
    r"(and|but|also|however|so|which|that|that's|then|or|plus|because|yet|still|otherwise|besides|though|anyway|"
    r"instead|thus|therefore|hence|again|now|as|except|even|second(ly)?|third(ly)?|another|other|those|both|"
    r"pros?|cons?|update|edit|ps|yes|well|oh|apart|rest|lastly|finally|coming|here|about|with|like)\b"
)
_INNER_CONNECTIVE = re.compile(r"\b(however|therefore|on the other hand)\b")
_INCOMPLETE_ENDING = re.compile(
    r"\b(too|either|as well|though|also|and|but|or|the|a|is|are|was|to|of|with|etc|my|very)\W*$"
)
_CAPITALS_WITHOUT_PERIODS = re.compile(r"[a-z] (?:[A-Z][a-z]+ [a-z].*){2}")
_IRREGULAR_PUNCTUATION = re.compile(r"\.\.|[:*/_<>=|…]|!!|\w[,.]\w\w| [,.]| - |--|\n")
_SYMBOL = re.compile(r"[^\w\s.,!?'’\"“”()&%$;:/–—-]")
_DIGIT = re.compile(r"\d")
_CHAT_ABBREVIATION = re.compile(r"\b(i|u|ur|n|r)\b")

type Penalty = tuple[object, float]  # a condition, and the factor that applies if it is truthy


@lru_cache(maxsize=2**16)
def score_readability(text: str) -> float:
    """Return a score from 0 to 1: the product of the factors of all penalties that apply.

    A fragment, a run-on or a sentence that depends on its context scores below `MIN_READABILITY`.
    """
    tokens = split_words(text)
    words = [token for token in tokens if token[0].isalnum()]
    tags = [get_pos_tag(word) for word in words]
    penalties = _list_grammar_penalties(text, words, tags, tokens.count(",")) + _list_typography_penalties(text)
    first_person_count = sum(word in _FIRST_PERSON_WORDS for word in words)
    vocabulary_factor = 0.85 ** tags.count("UNK") * 0.9**first_person_count
    return math.prod(factor for applies, factor in penalties if applies) * vocabulary_factor


def _list_grammar_penalties(text: str, words: list[str], tags: list[str], comma_count: int) -> list[Penalty]:
    lowercase_text = " ".join(text.lower().split())
    tagged_words = list(zip(words, tags, strict=True))
    uncontracted_verb_count = sum(tag in _FINITE_VERB_TAGS for tag in tags)
    verb_count = sum(tag in _FINITE_VERB_TAGS or word.endswith("'s") for word, tag in tagged_words)
    conjunction_count = sum(tag in ("CC", "WDT", "WRB") or word == "that" for word, tag in tagged_words)
    is_run_on = verb_count > comma_count + conjunction_count + 1
    needs_context = _LEADING_CONNECTIVE.match(lowercase_text) or _INNER_CONNECTIVE.search(lowercase_text)
    return [
        (len(words) < MIN_WORD_COUNT, 0.3),
        (len(words) > MAX_WORD_COUNT, 0.96 ** (len(words) - MAX_WORD_COUNT)),
        (verb_count == 0, 0.45),
        (uncontracted_verb_count > 1 and _has_comma_splice(lowercase_text), 0.6),
        (_CAPITALS_WITHOUT_PERIODS.search(text), 0.8),
        (is_run_on, 0.45),
        (verb_count > MAX_VERB_COUNT, 0.6),
        (needs_context, 0.35),
        (_INCOMPLETE_ENDING.search(lowercase_text), 0.35),
    ]


def _list_typography_penalties(text: str) -> list[Penalty]:
    has_final_punctuation = text.rstrip("\"')”")[-1:] in ".!"
    is_unbalanced = text.count("(") != text.count(")") or text.count('"') % 2 == 1
    return [
        (not text[0].isupper(), 0.55),
        (text.isupper(), 0.6),
        (not has_final_punctuation, 0.7),
        ("?" in text, 0.3),
        (is_unbalanced, 0.4),
        (_IRREGULAR_PUNCTUATION.search(text), 0.45),
        (_SYMBOL.search(text), 0.7),
        (_DIGIT.search(text), 0.85),
        (_CHAT_ABBREVIATION.search(text), 0.7),
    ]


def _has_comma_splice(sentence: str) -> bool:
    """Return True if a comma without a conjunction joins two clauses."""
    segment_tags = [[get_pos_tag(word) for word in split_words(segment)] for segment in sentence.split(",")]
    clause_tags = [tags for tags in segment_tags if not _FINITE_VERB_TAGS.isdisjoint(tags)]
    return sum(tags[0] not in ("CC", "IN", "WDT", "WRB", "WP") for tags in clause_tags) > 1


def collect_content_words(text: str) -> frozenset[str]:
    """Return the singular forms of the words in `text`, except function words."""
    return frozenset(
        singularize(word) for word in split_words(text) if word.isalpha() and get_pos_tag(word) not in FUNCTION_TAGS
    )


class TermFrequencyProfile:
    """The number of sentences in a group that use each word. A sentence is given as its set of content words."""

    def __init__(self, sentences: Iterable[frozenset[str]]) -> None:
        self.counts = Counter(word for sentence in sentences for word in sentence)
        self.max_count = max(self.counts.values(), default=1)

    def score_typicality(self, sentence: frozenset[str]) -> float:
        """Score a sentence of the group: 0 if no other sentence uses its words, and about 1 if all are frequent."""
        word_scores = (
            ((self.counts[word] - 1) / self.max_count) ** 0.5 * _get_word_weight(word) for word in sorted(sentence)
        )
        return sum(word_scores) / (len(sentence) + 2) ** 0.7


def _get_word_weight(word: str) -> float:
    """Discount sentiment words, adverbs and verbs, which are not specific to an item."""
    if word in load_vader().lexicon or get_pos_tag(word).startswith(("RB", "VB")):
        return GENERIC_WORD_WEIGHT
    return 1.0

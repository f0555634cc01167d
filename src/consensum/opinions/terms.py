"""Noun phrases in reviews, with counts of the contexts in which they occur."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from consensum.ontology.concepts import PhraseKey
from consensum.text.lexicon import (
    COPULAS,
    FUNCTION_TAGS,
    get_pos_tag,
    is_opinion_word,
    load_vader,
    singularize,
    split_words,
)

MAX_TERM_WORDS = 3

_PADDING = (".", ".")  # lets the rules index two tokens beyond either end of a sentence
_DEFINITE_DETERMINERS = frozenset(["the", "its", "their", "his", "her"])
_DEMONSTRATIVES = frozenset(["this", "these"])
_QUANTIFIERS = frozenset("other same first last next only many few more most own much such second several".split())  # noqa: SIM905


@dataclass(slots=True)
class Term:
    """The usage counts of one normalized phrase."""

    form_counts: Counter[str] = field(default_factory=Counter)
    head_count: int = 0  # at the end of a noun phrase
    opinion_count: int = 0  # next to an opinion: "great X", "X is ..."
    demonstrative_count: int = 0  # "this X"
    definite_count: int = 0  # "the X"
    total_count: int = 0  # in any role

    @property
    def name(self) -> str:
        """The most frequent surface form."""
        return min(self.form_counts, key=lambda form: (-self.form_counts[form], form))


def collect_terms(sentences: Iterable[str]) -> dict[PhraseKey, Term]:
    """Count every suffix, of up to `MAX_TERM_WORDS` words, of every noun phrase in `sentences`."""
    terms: dict[PhraseKey, Term] = defaultdict(Term)
    token_counts: Counter[str] = Counter()
    for sentence in sentences:
        tokens = [*_PADDING, *split_words(sentence), *_PADDING]
        token_counts.update(tokens)
        for start, end in _find_noun_runs(tokens):
            _count_noun_phrase(terms, tokens, start, end)
    singular_counts: Counter[str] = Counter()
    for token, count in token_counts.items():
        singular_counts[singularize(token)] += count
    for phrase, term in terms.items():
        term.total_count = singular_counts[phrase[0]] if len(phrase) == 1 else term.head_count
    return dict(terms)


def rank_by_head_count(phrases: Iterable[PhraseKey], terms: dict[PhraseKey, Term]) -> list[PhraseKey]:
    """Return `phrases` by descending `head_count`, with ties in alphabetical order."""
    return sorted(phrases, key=lambda phrase: (-terms[phrase].head_count, phrase))


def _find_noun_runs(tokens: list[str]) -> list[tuple[int, int]]:
    """Return the start and end index of each maximal run of nouns in the padded `tokens`."""
    runs = []
    start = None
    sentence_end = len(tokens) - len(_PADDING)
    for index in range(len(_PADDING), sentence_end):
        if _is_noun(tokens, index, start is not None):
            if start is None:
                start = index
        elif start is not None:
            runs.append((start, index))
            start = None
    if start is not None:
        runs.append((start, sentence_end))
    return runs


def _is_noun(tokens: list[str], index: int, follows_noun: bool) -> bool:
    word = tokens[index]
    previous_word = tokens[index - 1]
    tag = get_pos_tag(word)
    if tag.startswith("NN") or tag == "UNK":
        is_infinitive = previous_word == "to" and tag == "NN"
        return len(word) > 1 and get_pos_tag(previous_word) not in ("MD", "PRP") and not is_infinitive
    if not tag.startswith(("VB", "JJ")) or tag in ("VBD", "VBN", "JJR", "JJS") or word in COPULAS:
        return False
    # The lexicon has one tag for each word, so the nouns in "the zoom is" and "great fit" are found by their context.
    precedes_copula = tokens[index + 1] in COPULAS
    if tag == "JJ":
        is_subject = previous_word == "the" and precedes_copula
        return is_subject and word not in _QUANTIFIERS and word not in load_vader().lexicon
    if previous_word in _DEFINITE_DETERMINERS or previous_word in ("a", "an"):
        return True
    previous_tag = get_pos_tag(previous_word)
    if previous_tag == "JJ" and tag in ("VB", "VBP"):
        return True
    return precedes_copula and tag != "VBZ" and (follows_noun or previous_tag in (".", "CC"))


def _count_noun_phrase(terms: dict[PhraseKey, Term], tokens: list[str], start: int, end: int) -> None:
    """Add the suffixes of the noun run `tokens[start:end]` to `terms`."""
    modifier = tokens[start - 1]
    has_opinion = _is_opinion_modifier(modifier) or tokens[end] in COPULAS
    # An adjective can be part of the term, as in "hard drive".
    if get_pos_tag(modifier) in ("JJ", "VBG") and modifier not in _QUANTIFIERS:
        start -= 1
    determiner = tokens[start - 1]
    for suffix_start in range(max(start, end - MAX_TERM_WORDS), end):
        words = tokens[suffix_start:end]
        term = terms[tuple(map(singularize, words))]
        term.form_counts[" ".join(words).removesuffix("'s")] += 1
        term.head_count += 1
        if has_opinion:
            term.opinion_count += 1
        if determiner in _DEMONSTRATIVES:
            term.demonstrative_count += 1
        if determiner in _DEFINITE_DETERMINERS:
            term.definite_count += 1


def _is_opinion_modifier(word: str) -> bool:
    if word in _QUANTIFIERS or get_pos_tag(word) in FUNCTION_TAGS:
        return False
    return is_opinion_word(word) and word in load_vader().lexicon

"""The default aspect extractor: frequent noun phrases that occur with opinions and resemble known aspects."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from consensum.backends.embeddings import EMBEDDING_MODEL, embed_texts
from consensum.backends.encoder import FloatArray, load_text_encoder
from consensum.ontology.concepts import PhraseKey
from consensum.opinions.examples import load_example_terms
from consensum.opinions.regression import fit_ridge, load_or_compute_array
from consensum.opinions.terms import Term, collect_terms, rank_by_head_count
from consensum.text.lexicon import get_pos_tag, is_opinion_word, load_vader, normalize_phrase

MAX_ASPECT_CANDIDATES = 1500
MAX_ITEM_TERM_CANDIDATES = 200
SMALL_CORPUS_SIZE = 60  # sentences; in a smaller corpus, one occurrence makes a candidate
ASPECT_SCORE_THRESHOLD = -0.3
MIN_ITEM_TERM_SIMILARITY = 0.75
LOW_OPINION_RATE_WEIGHT = 4.0  # a frequent term that seldom has an opinion describes the context, not the item
RIDGE_PENALTY = 1.0
# Non-aspects that can be the head noun of an aspect, as in "battery life".
_COMPOUND_HEADS = frozenset([("life",), ("time",), ("level",)])


@dataclass(frozen=True)
class ExtractedTerms:
    """The frequency of each aspect term, and of each term for the item as a whole."""

    aspect_counts: dict[str, int]
    item_term_counts: dict[str, int]


def extract_aspects(sentences: Sequence[str]) -> ExtractedTerms:
    """Return the aspect terms and the item terms in `sentences`."""
    terms = collect_terms(sentences)
    min_count = 1 if len(sentences) < SMALL_CORPUS_SIZE else max(2, round(len(sentences) ** 0.5 / 25))
    frequent_phrases = [
        phrase for phrase, term in terms.items() if term.head_count >= min_count and _is_lexical_unit(phrase, terms)
    ]
    ranked_phrases = rank_by_head_count(frequent_phrases, terms)[:MAX_ASPECT_CANDIDATES]
    item_phrases = find_item_phrases(terms, ranked_phrases)
    # The head noun decides: "blue phone" denotes the item, and "first day" is no more an aspect than "day".
    excluded_heads = collect_non_aspect_phrases(item_phrases) - _COMPOUND_HEADS
    candidates = [
        phrase for phrase in ranked_phrases if phrase[-1:] not in excluded_heads and phrase not in item_phrases
    ]
    likelihoods = score_aspect_likelihood([terms[phrase].name for phrase in candidates])
    aspect_phrases = []
    for phrase, likelihood in zip(candidates, likelihoods, strict=True):
        rarity_penalty = max(min_count - 1, 0.3) / terms[phrase].head_count
        if likelihood + _score_usage(phrase, terms[phrase]) > ASPECT_SCORE_THRESHOLD + rarity_penalty:
            aspect_phrases.append(phrase)
    return ExtractedTerms(get_head_counts(aspect_phrases, terms), get_head_counts(item_phrases, terms))


def get_head_counts(phrases: Iterable[PhraseKey], terms: dict[PhraseKey, Term]) -> dict[str, int]:
    """Return the `head_count` of each phrase, by the name of its term."""
    return {terms[phrase].name: terms[phrase].head_count for phrase in phrases}


def collect_non_aspect_phrases(item_phrases: Iterable[PhraseKey] = ()) -> set[PhraseKey]:
    """Return the normalized example non-aspects, together with `item_phrases`."""
    return {*item_phrases, *map(normalize_phrase, load_example_terms().non_aspects)}


def find_item_phrases(terms: dict[PhraseKey, Term], ranked_phrases: Sequence[PhraseKey]) -> list[PhraseKey]:
    """Return the nouns that denote the item: those that often follow "this", their synonyms, and generic ones."""
    examples = load_example_terms()
    non_aspects = collect_non_aspect_phrases()
    aspects = {normalize_phrase(name) for name in examples.aspects}
    nouns = [phrase for phrase in ranked_phrases if len(phrase) == 1 and phrase not in non_aspects]
    nouns = nouns[:MAX_ITEM_TERM_CANDIDATES]
    max_count = max((terms[noun].demonstrative_count for noun in nouns), default=0)
    seeds = [noun for noun in nouns if _often_follows_demonstrative(terms[noun], max_count, is_aspect=noun in aspects)]
    embeddings = dict(zip(nouns, embed_texts([terms[noun].name for noun in nouns]), strict=True))
    synonyms = [
        noun
        for noun in nouns
        if noun not in aspects and any(embeddings[noun] @ embeddings[seed] > MIN_ITEM_TERM_SIMILARITY for seed in seeds)
    ]
    generic_phrases = [phrase for phrase in map(normalize_phrase, examples.generic_item_terms) if phrase in terms]
    return list(dict.fromkeys([*seeds, *synonyms, *generic_phrases]))


def _often_follows_demonstrative(term: Term, max_count: int, *, is_aspect: bool) -> bool:
    """Compare the term's `demonstrative_count` with its other counts and with `max_count`, the highest of any noun."""
    count = term.demonstrative_count
    if is_aspect and count < 0.3 * max_count:
        return False
    if count >= max(3, 0.6 * max_count):
        return True
    return count >= max(2, 0.04 * max_count, 0.12 * term.head_count, 0.3 * term.definite_count)


def _is_lexical_unit(phrase: PhraseKey, terms: dict[PhraseKey, Term]) -> bool:
    """Return True for a plausible word, or for a phrase that accounts for enough of its suffix's count."""
    count = terms[phrase].head_count
    if len(phrase) == 1:
        (word,) = phrase
        return len(word) > 1 and (get_pos_tag(word) != "UNK" or count > 2)
    suffix_count = terms[phrase[1:]].head_count
    first_word = terms[phrase].name.split()[0]
    has_valence = first_word in load_vader().lexicon
    if get_pos_tag(first_word).startswith(("JJ", "VBG")) or (has_valence and is_opinion_word(first_word)):
        min_share = 0.4 if has_valence else 0.25
        return len(phrase) == 2 and count >= 4 and count / suffix_count >= min_share
    min_share = 0.02 if len(phrase) == 2 else 0.4
    return count >= 2 and count >= min_share * suffix_count


def _score_usage(phrase: PhraseKey, term: Term) -> float:
    """Return the evidence from its contexts that `term` is an aspect. Smoothing keeps it near 0 for a rare term."""
    opinion_excess = (term.opinion_count + 0.6) / (term.head_count + 4) - 0.15
    definite_excess = (term.definite_count + 1.0) / (term.head_count + 4) - 0.25
    score = min(opinion_excess * 1.5, opinion_excess * LOW_OPINION_RATE_WEIGHT, 0.45)
    score += min(definite_excess, 0.3)
    score += min(term.head_count / term.total_count, 0.5) - 0.5
    head_noun = phrase[-1]
    if abs(load_vader().lexicon.get(head_noun, 0)) >= 1.5:
        score -= 0.3
    if get_pos_tag(head_noun) == "NNP":
        score -= 0.2
    return score


def score_aspect_likelihood(names: Sequence[str]) -> FloatArray:
    """Return about 1 for each name that resembles the example aspects, and about -1 for a non-aspect."""
    examples = load_example_terms()
    labels = dict.fromkeys(examples.aspects, 1.0) | dict.fromkeys(examples.non_aspects, -1.0)
    weights = load_or_compute_array(
        _get_embedding_directory(),
        cache_key=labels,
        compute=lambda: fit_ridge(embed_texts(list(labels)), np.array([*labels.values()]), RIDGE_PENALTY),
    )
    label_by_phrase = {normalize_phrase(name): label for name, label in labels.items()}
    predictions = embed_texts(names) @ weights[:-1] + weights[-1]
    scores = [
        label_by_phrase.get(normalize_phrase(name), prediction)
        for name, prediction in zip(names, predictions, strict=True)
    ]
    return np.array(scores, np.float32)


def load_mean_noun_embedding() -> FloatArray:
    """Return the mean embedding of the example nouns."""
    examples = load_example_terms()
    names = examples.non_aspects + examples.narrow_aspects
    return load_or_compute_array(
        _get_embedding_directory(), cache_key=names, compute=lambda: embed_texts(names).mean(0)
    )


def _get_embedding_directory() -> Path:
    return load_text_encoder(EMBEDDING_MODEL).model_directory

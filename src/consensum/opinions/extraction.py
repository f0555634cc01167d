"""Opinion extraction: from the reviews of items to an `Analysis` of each item."""

import logging
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from consensum.ontology.concepts import Mention, Ontology, PhraseKey
from consensum.ontology.induction import build_ontology
from consensum.opinions.analysis import Analysis, Opinion, Sentence
from consensum.opinions.aspects import extract_aspects, load_mean_noun_embedding
from consensum.opinions.clauses import normalize_clause, split_clauses
from consensum.opinions.examples import load_example_terms
from consensum.opinions.polar_columns import apply_column_sign, list_column_signs
from consensum.opinions.sentiment import SentimentEstimator
from consensum.reviews.item import Item
from consensum.text.item_names import NameMasker, split_article
from consensum.text.language import is_english
from consensum.text.lexicon import FUNCTION_TAGS, get_pos_tag, is_opinion_word, normalize_phrase
from consensum.text.polarity import classify_polarity
from consensum.text.sentences import split_sentences
lazy from consensum.opinions.double_propagation import run_double_propagation

log = logging.getLogger(__name__)

MAX_INDUCTION_SENTENCES = 100_000
MAX_GENERAL_SENTENCES = 100
MAX_NAME_WORDS = 4  # the limit of `Ontology.find_mentions` on extra phrases

type IndexedSentences = list[tuple[int, str]]  # an item's sentences, each after the index of its review
type ClausesBySentence = dict[str, list[Clause]]


class ReadableSentences(NamedTuple):
    """The sentences of an item, and the number of reviews that were skipped for their language."""

    sentences: IndexedSentences
    skipped_review_count: int


class Clause(NamedTuple):
    """The normalized text of a clause, and its mentions with offsets into the sentence."""

    text: str
    mentions: list[Mention]


def analyze_items(
    items: Sequence[Item],
    estimator: SentimentEstimator,
    ontology: Ontology | None = None,
    extractor: str = "default",
    *,
    skim: bool = False,
) -> list[Analysis]:
    """Return the opinions in each item.

    Args:
        items: The items to analyze.
        estimator: Scores each distinct clause once.
        ontology: The concepts to find. By default, an ontology is induced from all `items` together.
        extractor: The aspect extractor for that induction.
        skim: Of an item's sentences that mention no aspect and occur only in rated reviews, keep
            `MAX_GENERAL_SENTENCES`. The verdict does not need them, and a summary quotes at most one.
    """
    readable_items = [split_readable_sentences(item, estimator.multilingual) for item in items]
    ontology = ontology or induce_ontology(items, [readable.sentences for readable in readable_items], extractor)
    if skipped_count := sum(readable.skipped_review_count for readable in readable_items):
        log.warning(
            "Reviews not in English, counted but not analyzed: %d. --sentiment multilingual analyzes them.",
            skipped_count,
        )
    root = ontology.hierarchy.root
    item_clauses = []
    for item, readable in zip(items, readable_items, strict=True):
        clauses = _parse_sentences(item, readable.sentences, ontology)
        if skim:
            unrated_sentences = {
                text for index, text in readable.sentences if item.reviews[index].scaled_rating is None
            }
            _prune_general_sentences(clauses, root, unrated_sentences)
        item_clauses.append(clauses)
    scores = _score_clauses(item_clauses, estimator)
    return [
        Analysis(
            item,
            ontology,
            _create_sentences(item, readable.sentences, clauses, scores, root),
            readable.skipped_review_count,
        )
        for item, readable, clauses in zip(items, readable_items, item_clauses, strict=True)
    ]


def split_readable_sentences(item: Item, multilingual: bool = False) -> ReadableSentences:
    """Split the English reviews of `item` into sentences, or with `multilingual` all its reviews."""
    reviews = [
        (review_index, review.text)
        for review_index, review in enumerate(item.reviews)
        if multilingual or is_english(review.text)
    ]
    sentences = [
        (review_index, sentence) for review_index, text in reviews for sentence in split_sentences(text) or [text]
    ]
    return ReadableSentences(sentences, len(item.reviews) - len(reviews))


def induce_ontology(
    items: Sequence[Item], item_sentences: Sequence[IndexedSentences], extractor: str = "default"
) -> Ontology:
    """Induce an ontology from a sample of the sentences of `items`."""
    masked_sentences = (
        *mask_name_in_sentences(item, sentences) for item, sentences in zip(items, item_sentences, strict=True)
    )
    return induce_from_sentences(sample_sentences(masked_sentences), extractor)


def induce_from_sentences(sentences: Sequence[str], extractor: str) -> Ontology:
    """Induce an ontology from `sentences`, in which the names of items are already masked."""
    terms = run_double_propagation(sentences) if extractor == "double-propagation" else extract_aspects(sentences)
    examples = load_example_terms()
    return build_ontology(
        terms.aspect_counts,
        terms.item_term_counts,
        generic_names=examples.generic_item_terms,
        broad_names=examples.broad_aspects,
        mean_embedding=load_mean_noun_embedding(),
    )


def mask_name_in_sentences(item: Item, sentences: IndexedSentences) -> list[str]:
    """Return the sentences with "it" for the name of `item`, which would otherwise be extracted as an aspect."""
    masker = NameMasker(_list_name_phrases(item), "it", require_separator=True, match_plural=True)
    return [masker.mask_text(text) for _, text in sentences]


def sample_sentences(sentences: Iterable[str], max_count: int | None = MAX_INDUCTION_SENTENCES) -> list[str]:
    """Return the `max_count` distinct sentences with the lowest hashes.

    Sampling the union of the samples of partitions gives the same result as sampling the whole.
    """
    return sorted(set(sentences), key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))[:max_count]


def _list_name_phrases(item: Item) -> list[PhraseKey]:
    """Return the normalized name of `item`, and its first word if that can be a brand."""
    _, name = split_article(item.name)
    words = normalize_phrase(name)
    phrases = []
    if 1 < len(words) <= MAX_NAME_WORDS:
        phrases.append(words)
    if words and _can_be_brand(words[0]):
        phrases.append(words[:1])
    return phrases


def _can_be_brand(word: str) -> bool:
    if get_pos_tag(word) in FUNCTION_TAGS or is_opinion_word(word):
        return False
    # An item without a name is named after its file, which is often "reviews".
    return word != "review" and word not in load_example_terms().aspects


def _parse_sentences(item: Item, sentences: IndexedSentences, ontology: Ontology) -> ClausesBySentence:
    """Return the clauses of each distinct sentence."""
    item_phrases = [*_list_name_phrases(item), *map(normalize_phrase, load_example_terms().generic_item_terms)]
    root_phrases = dict.fromkeys(item_phrases, ontology.hierarchy.root)
    return {
        text: _parse_clauses(text, list(ontology.find_mentions(text, root_phrases)))
        for text in {text for _, text in sentences}
    }


def _parse_clauses(sentence: str, mentions: list[Mention]) -> list[Clause]:
    """Split `sentence`, and assign each mention to the last clause that starts at or before it, or to the first."""
    spans = split_clauses(sentence, mentions)
    boundaries = [0, *(start for start, _ in spans[1:]), len(sentence)]
    clauses = []
    for index, (start, end) in enumerate(spans):
        clause_mentions = [
            mention for mention in mentions if boundaries[index] <= mention.start < boundaries[index + 1]
        ]
        clauses.append(Clause(normalize_clause(sentence[start:end]), clause_mentions))
    return clauses


def _prune_general_sentences(clauses_by_sentence: ClausesBySentence, root: int, required_sentences: set[str]) -> None:
    """Delete all but `MAX_GENERAL_SENTENCES` of the sentences that mention only `root` and are not required."""
    general_sentences = (
        sentence
        for sentence, clauses in clauses_by_sentence.items()
        if sentence not in required_sentences
        and all(mention.concept == root for clause in clauses for mention in clause.mentions)
    )
    for sentence in sample_sentences(general_sentences, max_count=None)[MAX_GENERAL_SENTENCES:]:
        del clauses_by_sentence[sentence]


def _score_clauses(item_clauses: Sequence[ClausesBySentence], estimator: SentimentEstimator) -> dict[str, float]:
    """Return the sentiment of each distinct clause text, rounded to two decimals."""
    texts = sorted(
        {clause.text for by_sentence in item_clauses for clauses in by_sentence.values() for clause in clauses}
    )
    scores = estimator.score(texts).tolist()
    # Adding 0.0 turns -0.0 into 0.0.
    return {text: round(score, 2) + 0.0 for text, score in zip(texts, scores, strict=True)}


def _create_sentences(
    item: Item,
    sentences: IndexedSentences,
    clauses_by_sentence: ClausesBySentence,
    scores: Mapping[str, float],
    root: int,
) -> list[Sentence]:
    opinions = {text: _create_opinions(text, clauses, scores, root) for text, clauses in clauses_by_sentence.items()}
    signs = list_column_signs(item, sentences)
    return [
        Sentence(review_index, text, apply_column_sign(opinions[text], sign))
        for (review_index, text), sign in zip(sentences, signs, strict=True)
        if text in opinions
    ]


def _create_opinions(
    sentence: str, clauses: Sequence[Clause], scores: Mapping[str, float], root: int
) -> tuple[Opinion, ...]:
    """Return an opinion for each mention, and one on `root` for each non-neutral clause without a mention.

    A sentence with neither has one neutral opinion on `root`.
    """
    opinions = []
    for clause in clauses:
        sentiment = scores[clause.text]
        for mention in clause.mentions:
            opinions.append(Opinion(mention.concept, sentiment, sentence[mention.start : mention.end]))
        if not clause.mentions and classify_polarity(sentiment):
            opinions.append(Opinion(root, sentiment, ""))
    return tuple(opinions) or (Opinion(root, scores[clauses[0].text], ""),)

"""Selection of topics: an item's main aspects, or the sentences that match a focus."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from consensum.backends.embeddings import embed_texts
from consensum.opinions.aspects import score_aspect_likelihood
from consensum.opinions.sentiment import SentimentEstimator
from consensum.summarizers.writer.context import ItemContext
from consensum.summarizers.writer.features import ZERO_COUNTS
from consensum.summarizers.writer.prompt import Topic
from consensum.summarizers.writer.salience import Salience, SalienceModel
from consensum.text.focus import parse_focus
from consensum.text.sentence_index import list_content_stems

MAX_ASPECT_CANDIDATES = 60
MIN_ASPECT_REVIEWS = 3  # an aspect that fewer reviews mention has no consensus

MAX_FOCUS_CANDIDATES = 300
MIN_COSINE_SIMILARITY = 0.62
POLARITY_SAMPLE_SIZE = 600
MIN_FOCUS_SENTIMENT = 0.25

MAX_BACKGROUND_REVIEWS = 200
MAX_BACKGROUND_CHARACTERS = 600
# Bounds on the share of positive background reviews.
POSITIVE_FOCUS_THRESHOLD = 0.85
NEGATIVE_FOCUS_THRESHOLD = 0.15
MIN_EXCESS_FREQUENCY = 0.15


class ResolvedFocus(NamedTuple):
    """The sentences that match a focus, and its polarity: 1, -1, or 0 if it has none."""

    topic: Topic
    sign: int


def find_main_topics(context: ItemContext) -> list[Topic]:
    """Return the aspects that several reviews mention, most salient first."""
    index = context.index
    stems = [
        stem
        for stem in _rank_nouns(context.salience)[:MAX_ASPECT_CANDIDATES]
        if len(index.find_reviews(index.postings[stem])) >= MIN_ASPECT_REVIEWS
    ]
    names = [context.salience.surface_forms[stem].lower() for stem in stems]
    return [
        Topic(name, index.postings[stem])
        for stem, name, aspect_score in zip(stems, names, score_aspect_likelihood(names), strict=True)
        if aspect_score > 0
    ]


def resolve_focus(focus: str, context: ItemContext) -> ResolvedFocus:
    """Find the sentences that have the polarity of `focus` and contain its words or similar nouns."""
    index = context.index
    name, sign = parse_focus(focus)
    sentence_ids = list(range(len(index.sentences)))
    if name:
        stems = [*list_content_stems(name), *_find_similar_nouns(name, context.salience)]
        sentence_ids = sorted({*index.postings.get(stem, ()) for stem in stems})
    if sign:
        sentiments = context.sentiments.score_sample(sentence_ids, POLARITY_SAMPLE_SIZE)
        sentence_ids = sorted(
            sentence_id for sentence_id, sentiment in sentiments.items() if sentiment * sign > MIN_FOCUS_SENTIMENT
        )
    return ResolvedFocus(Topic(name, sentence_ids), sign)


def infer_focus(background_texts: Sequence[str], salience_model: SalienceModel, estimator: SentimentEstimator) -> str:
    """Return the focus that background reviews show: their common polarity, their most distinctive word, or both."""
    review_counts = Counter(stem for text in background_texts for stem in sorted(set(list_content_stems(text))))
    excess_frequencies = {}
    for stem, review_count in review_counts.items():
        corpus_counts = salience_model.stem_counts.get(stem, ZERO_COUNTS)
        corpus_frequency = corpus_counts.frequency_sum / salience_model.example_count
        excess_frequencies[stem] = review_count / len(background_texts) - corpus_frequency
    top_stem = max(excess_frequencies, key=excess_frequencies.__getitem__, default="")
    polarity = _find_common_polarity(background_texts, estimator)
    if polarity and excess_frequencies.get(top_stem, 0) < MIN_EXCESS_FREQUENCY:
        return polarity
    spellings = (
        word for text in background_texts for word in text.lower().split() if list_content_stems(word) == [top_stem]
    )
    return f"{polarity} {next(spellings, top_stem)}".strip()


def _find_common_polarity(texts: Sequence[str], estimator: SentimentEstimator) -> str:
    """Return "positive" or "negative" if nearly all `texts` agree, or else an empty string."""
    sentiments = estimator.score([text[:MAX_BACKGROUND_CHARACTERS] for text in texts[:MAX_BACKGROUND_REVIEWS]])
    positive_share = float(np.mean(sentiments > 0))
    if positive_share >= POSITIVE_FOCUS_THRESHOLD:
        return "positive"
    return "negative" if positive_share <= NEGATIVE_FOCUS_THRESHOLD else ""


def _rank_nouns(salience: Salience) -> list[str]:
    nouns = [stem for stem in salience.surface_forms if salience.is_noun(stem)]
    return sorted(nouns, key=lambda stem: (-salience.probabilities[stem], stem))


def _find_similar_nouns(phrase: str, salience: Salience) -> list[str]:
    stems = _rank_nouns(salience)[:MAX_FOCUS_CANDIDATES]
    vectors = embed_texts([phrase, *(salience.surface_forms[stem].lower() for stem in stems)])
    similarities = vectors[1:] @ vectors[0]
    return [stems[stem_index] for stem_index in np.flatnonzero(similarities >= MIN_COSINE_SIMILARITY)]

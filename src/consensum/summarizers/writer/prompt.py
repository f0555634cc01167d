"""The encoder's input: the item's name, the target sentiment, keywords, and sentences that contain them."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from consensum.summarizers.writer.salience import Salience
from consensum.text.sentence_index import SentenceIndex

# Stored models were fine-tuned on prompts built with these values.
MAX_KEYWORDS = 16
MAX_QUOTES = 6
MAX_NAME_CHARACTERS = 100
SENTIMENT_LABELS = ("very negative", "negative", "mixed", "positive", "very positive")
SENTIMENT_BOUNDARIES = (-0.5, -0.15, 0.2, 0.6)
TOPIC_WEIGHT_SMOOTHING = 0.02
MAX_TOPIC_OCCURRENCES = 4


@dataclass(frozen=True)
class Topic:
    """The subject of a text and the sentences about it. `name` is empty for a focus that has only a polarity."""

    name: str
    sentence_ids: Sequence[int]


def select_keywords(index: SentenceIndex, salience: Salience, topic: Topic | None) -> dict[str, float]:
    """Return the weights of the top content stems, highest first. With a `topic`, prefer stems specific to it."""
    weights = {stem: salience.score_stem(stem) for stem in salience.surface_forms}
    if topic:
        topic_counts = Counter(stem for sentence_id in topic.sentence_ids for stem in index.sentence_stems[sentence_id])
        weights = {
            stem: _compute_topic_weight(weight, topic_counts[stem], len(index.postings[stem]))
            for stem, weight in weights.items()
            if stem in topic_counts
        }
    ranked_stems = sorted(weights, key=lambda stem: (-weights[stem], stem))
    return {stem: weights[stem] for stem in ranked_stems[:MAX_KEYWORDS]}


def build_prompt(
    index: SentenceIndex,
    salience: Salience,
    sentiment: float,
    topic: Topic | None = None,
    quote_ids: Sequence[int] = (),
) -> str:
    """Return `name | sentiment on topic | keywords | quote | ...`. By default, the quotes cover the keywords."""
    keywords = select_keywords(index, salience, topic)
    if not quote_ids:
        quote_ids = index.select_covering(keywords, MAX_QUOTES, topic.sentence_ids if topic else None)
    instruction = SENTIMENT_LABELS[bisect(SENTIMENT_BOUNDARIES, sentiment)]
    if topic:
        instruction += f" on {topic.name}"
    fields = [
        index.item_name[:MAX_NAME_CHARACTERS],
        instruction,
        " ".join(salience.surface_forms[stem] for stem in keywords),
        *(index.sentences[sentence_id] for sentence_id in quote_ids),
    ]
    return " | ".join(" ".join(field.split()) for field in fields)


def _compute_topic_weight(weight: float, topic_count: int, total_count: int) -> float:
    """Scale `weight` by the share of the stem's sentences that are in the topic, and by their capped count."""
    return (weight + TOPIC_WEIGHT_SMOOTHING) * topic_count / total_count * min(topic_count, MAX_TOPIC_OCCURRENCES)

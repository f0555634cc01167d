"""Resolution of a focus, given as text or as background reviews, to concepts and a polarity."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from consensum.analytics.verdict import count_review_polarities
from consensum.backends.embeddings import embed_texts
from consensum.ontology.concepts import Ontology
from consensum.opinions.analysis import Analysis, Opinion
from consensum.opinions.extraction import analyze_items
from consensum.opinions.sentiment import SentimentEstimator
from consensum.reviews.item import Item
from consensum.text.focus import parse_focus
from consensum.text.polarity import classify_polarity

MIN_COSINE_SIMILARITY = 0.55
MIN_COSINE_SIMILARITY_WITH_EXACT_MATCH = 0.65
SIMILARITY_MARGIN = 0.1  # below the most similar concept
MIN_BACKGROUND_SHARE = 0.15  # of the background's mentions
MIN_BACKGROUND_LIFT = 1.5  # over the concept's share of the items' mentions
MIN_POLARITY_SHARE = 0.85  # of the background's reviews


@dataclass(frozen=True)
class Focus:
    """A filter on opinions. `concepts` includes descendants; None matches any concept, and `sign` 0 any polarity."""

    concepts: frozenset[int] | None = None
    sign: int = 0

    @property
    def is_unrestricted(self) -> bool:
        """Whether every opinion matches."""
        return self.concepts is None and self.sign == 0

    def matches_opinion(self, opinion: Opinion) -> bool:
        """Return True if `opinion` has one of the concepts and the polarity."""
        if self.concepts is not None and opinion.concept not in self.concepts:
            return False
        return self.sign == 0 or self.sign == classify_polarity(opinion.sentiment)


def count_mentions(analyses: Iterable[Analysis]) -> Counter[int]:
    """Return the number of opinions on each concept except the root."""
    return Counter(
        opinion.concept
        for analysis in analyses
        for sentence in analysis.sentences
        for opinion in sentence.opinions
        if opinion.concept != analysis.root
    )


def resolve_focus(
    text: str | None,
    background: Sequence[Item],
    estimator: SentimentEstimator,
    ontology: Ontology,
    mentions: Counter[int],
) -> Focus | None:
    """Return the focus that `background` or else `text` specifies, or None if both are empty.

    `mentions` is the result of `count_mentions` for all items that will be summarized.
    """
    if background:
        return _resolve_background_focus(analyze_items(background, estimator, ontology), mentions)
    return _resolve_text_focus(text, ontology, mentions) if text else None


def _resolve_text_focus(text: str, ontology: Ontology, mentions: Counter[int]) -> Focus:
    """Return the concepts that `text` names, and those whose names have similar embeddings."""
    topic, sign = parse_focus(text)
    if not topic:
        return Focus(None, sign)
    hierarchy = ontology.hierarchy
    candidates = sorted({*hierarchy.get_ancestors(concept) for concept in mentions} - {hierarchy.root})
    named_concepts = {mention.concept for mention in ontology.find_mentions(topic, {})} - {hierarchy.root}
    embeddings = embed_texts([topic, *(hierarchy.names[concept] for concept in candidates)])
    similarities = embeddings[1:] @ embeddings[0]
    if named_concepts:
        threshold = MIN_COSINE_SIMILARITY_WITH_EXACT_MATCH
    else:
        threshold = max(MIN_COSINE_SIMILARITY, similarities.max(initial=0) - SIMILARITY_MARGIN)
    similar_concepts = {
        concept for concept, similarity in zip(candidates, similarities, strict=True) if similarity >= threshold
    }
    return Focus(_find_mentioned_descendants(named_concepts | similar_concepts, ontology, mentions), sign)


def _resolve_background_focus(background: Sequence[Analysis], mentions: Counter[int]) -> Focus:
    """Return the concepts that are overrepresented in `background`, and its dominant polarity."""
    background_mentions = count_mentions(background)
    background_total = background_mentions.total()
    item_total = max(mentions.total(), 1)
    topics = {
        concept
        for concept, count in background_mentions.items()
        if count / background_total >= max(MIN_BACKGROUND_SHARE, MIN_BACKGROUND_LIFT * mentions[concept] / item_total)
    }
    concepts = _find_mentioned_descendants(topics, background[0].ontology, mentions) if topics else None
    return Focus(concepts, _find_dominant_polarity(background))


def _find_dominant_polarity(analyses: Sequence[Analysis]) -> int:
    """Return 1 or -1 if `MIN_POLARITY_SHARE` of the reviews have that polarity, and otherwise 0."""
    counts = sum(map(count_review_polarities, analyses), Counter[int]())
    for polarity in (1, -1):
        if counts[polarity] and counts[polarity] >= MIN_POLARITY_SHARE * counts.total():
            return polarity
    return 0


def _find_mentioned_descendants(concepts: set[int], ontology: Ontology, mentions: Counter[int]) -> frozenset[int]:
    """Return the concepts in `mentions` that are in `concepts` or below one of them."""
    hierarchy = ontology.hierarchy
    return frozenset(concept for concept in mentions if not concepts.isdisjoint(hierarchy.get_ancestors(concept)))

"""Composition of one item's summary from verified sentences, topic by topic, under a word budget."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from consensum.opinions.sentiment import SentimentEstimator
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.summarizers.writer.beam_search import BeamSearch
from consensum.summarizers.writer.candidates import CandidateGenerator
from consensum.summarizers.writer.config import DraftingParameters
from consensum.summarizers.writer.context import ItemContext
from consensum.summarizers.writer.evidence import Claim, build_evidence, select_quotes, select_supported_claims
from consensum.summarizers.writer.model import WriterModel
from consensum.summarizers.writer.prompt import Topic
from consensum.summarizers.writer.sentiments import SentenceSentiments
from consensum.summarizers.writer.statements import is_statement
from consensum.summarizers.writer.topics import find_main_topics, resolve_focus
from consensum.text.budget import count_words
from consensum.text.language import is_english
from consensum.text.sentence_index import SentenceIndex, list_content_stems

MIN_CONSENSUS_REVIEWS = 5
MAX_QUOTES_WITHOUT_CONSENSUS = 3
MIN_SENTENCE_WORDS = 5
EXTRA_TOPIC_COUNT = 10  # beyond those that the word budget allows, since a topic may yield no supported sentence
MAX_REPEATED_STEMS = 1
FOCUS_SENTIMENT = 0.6  # the magnitude of the target sentiment for a positive or negative focus
ITEM_SAMPLE_SIZE = 90  # sentences from which a mean sentiment is estimated
TOPIC_SAMPLE_SIZE = 30


@dataclass
class _PartialSummary:
    """The claims accepted so far, and the constraints that they put on the next one."""

    remaining_words: int
    claims: list[Claim] = field(default_factory=list)
    used_stems: set[str] = field(default_factory=set)
    aspect_stems: set[str] = field(default_factory=set)  # never repeated: two sentences could contradict each other

    def can_add_topic(self, topic: Topic | None) -> bool:
        if self.remaining_words < MIN_SENTENCE_WORDS:
            return False
        if topic is None:
            return True
        return bool(topic.sentence_ids) and self.used_stems.isdisjoint(list_content_stems(topic.name))

    def can_add_text(self, text: str) -> bool:
        repeated_stems = self.used_stems.intersection(list_content_stems(text))
        return (
            len(repeated_stems) <= MAX_REPEATED_STEMS
            and repeated_stems.isdisjoint(self.aspect_stems)
            and count_words(text) <= self.remaining_words
        )

    def add_claims(self, claims: Sequence[Claim], ignored_stems: frozenset[str]) -> None:
        for claim in claims:
            self.claims.append(claim)
            self.used_stems |= set(list_content_stems(claim.text)) - ignored_stems
            self.remaining_words -= count_words(claim.text)


class SummaryComposer:
    """Runs inference with a trained model. Every sentence of a summary has evidence in the reviews."""

    def __init__(self, model: WriterModel, parameters: DraftingParameters, estimator: SentimentEstimator) -> None:
        self.model = model
        self.parameters = parameters
        self.estimator = estimator
        self._generator = CandidateGenerator(BeamSearch(model.backbone), model.target_token_ids, estimator, parameters)

    def summarize_item(self, item: Item, focus: str | None = None, max_words: int | None = None) -> Summary:
        """Summarize the English reviews of `item`. If nothing can be generated, quote them and add a note."""
        reviews = [review for review in item.reviews if is_english(review.text)]
        reviews.sort(key=lambda review: (review.text, review.id))
        index = SentenceIndex(item.name, [review.text for review in reviews])
        salience = self.model.salience_model.predict_salience(index)
        context = ItemContext(index, salience, SentenceSentiments(index, self.estimator))
        claims, note = self._select_claims(context, focus, max_words)
        return Summary(
            item=item.id,
            reviews=len(item.reviews),
            summary=" ".join(claim.text for claim in claims),
            evidence=tuple(quote for claim in claims for quote in build_evidence(claim, context, reviews)),
            name=item.name,
            unread=len(item.reviews) - len(reviews),
            notes=(note,) if note else (),
        )

    def _select_claims(
        self, context: ItemContext, focus: str | None, max_words: int | None
    ) -> tuple[list[Claim], str | None]:
        """Return the claims, and a note unless they were generated."""
        if context.index.review_count == 0:
            return [], "There is no review in English."
        topic, sign = resolve_focus(focus, context) if focus else (None, 0)
        if topic and not topic.sentence_ids:
            return [], f"The reviews say nothing on {focus!r}."
        if context.index.review_count < MIN_CONSENSUS_REVIEWS:
            quotes = select_quotes(context, topic, max_words, max_count=MAX_QUOTES_WITHOUT_CONSENSUS)
            return quotes, "There are too few reviews for a consensus; these are quotes."
        if claims := self._generate_claims(context, topic, sign, max_words):
            return claims, None
        if quotes := select_quotes(context, topic, max_words, max_count=1):
            return quotes, "No written sentence was supported by the reviews; this is a quote."
        return [], "Nothing fits."

    def _generate_claims(
        self, context: ItemContext, focus_topic: Topic | None, sign: int, max_words: int | None
    ) -> list[Claim]:
        """Generate a text on the focus or on the whole item, then one for each main aspect if the budget allows."""
        style = self.model.style
        default_max_words = 2 * style.mean_word_count if style.single_pass else style.mean_word_count
        summary = _PartialSummary(remaining_words=max_words or default_max_words)
        if focus_topic or style.single_pass:
            self._extend_summary(summary, context, focus_topic, sign)
        if focus_topic and focus_topic.name:
            return summary.claims
        if style.single_pass and (not max_words or summary.remaining_words <= style.mean_word_count):
            return summary.claims
        topics = find_main_topics(context)[: EXTRA_TOPIC_COUNT + summary.remaining_words // MIN_SENTENCE_WORDS]
        summary.aspect_stems = {*list_content_stems(topic.name) for topic in topics}
        for topic in topics:
            if focus_topic:
                topic = Topic(topic.name, sorted(set(topic.sentence_ids).intersection(focus_topic.sentence_ids)))
            self._extend_summary(summary, context, topic, sign)
        return summary.claims

    def _extend_summary(self, summary: _PartialSummary, context: ItemContext, topic: Topic | None, sign: int) -> None:
        """Add the best supported candidate about `topic`, if any. While `summary` is empty, retry once."""
        if not summary.can_add_topic(topic):
            return
        single_pass = self.model.style.single_pass
        sentiment = self._compute_target_sentiment(context, topic, sign)
        beam_count = self.parameters.beams if single_pass else math.ceil(self.parameters.beams / 2)
        generators = [self._generator]
        if not summary.claims:
            generators.append(self._generator.create_retry_generator())
        for generator in generators:
            candidates = [
                text
                for text in generator.generate_candidates(context, sentiment, topic, beam_count)
                if summary.can_add_text(text) and (single_pass or is_statement(text))
            ]
            shortlist = candidates[: self.parameters.checked]
            if claims := select_supported_claims(shortlist, context.index, self.parameters.entailment):
                summary.add_claims(claims, ignored_stems=context.index.name_stems)
                return

    def _compute_target_sentiment(self, context: ItemContext, topic: Topic | None, sign: int) -> float:
        if sign:
            return FOCUS_SENTIMENT * sign
        if topic:
            review_sentiment = context.sentiments.estimate_mean(topic.sentence_ids, sample_size=TOPIC_SAMPLE_SIZE)
        else:
            review_sentiment = context.sentiments.estimate_mean(sample_size=ITEM_SAMPLE_SIZE)
        return self.model.style.calibrate_sentiment(review_sentiment)

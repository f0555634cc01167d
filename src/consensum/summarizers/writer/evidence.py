"""Claims and their evidence: verification by entailment, the fallback to quotes, and the supporting reviews."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from consensum.backends.entailment import score_entailment
from consensum.results import Evidence
from consensum.reviews.item import Review
from consensum.summarizers.writer.context import ItemContext
from consensum.summarizers.writer.prompt import Topic, select_keywords
from consensum.text.budget import take_within_budget
from consensum.text.polarity import classify_polarity
from consensum.text.readability import score_readability
from consensum.text.sentence_index import SentenceIndex, list_content_stems
from consensum.text.sentences import split_sentences

EARLY_EXIT_ENTAILMENT = 0.8
KEYWORD_WEIGHT_SMOOTHING = 0.01  # lets readability rank the sentences that have no keyword
SUPPORTER_SAMPLE_SIZE = 150  # sentences


class Claim(NamedTuple):
    """A sentence of the summary, and the ids of the review sentences that support it."""

    text: str
    evidence_ids: list[int]


def select_supported_claims(candidates: Sequence[str], index: SentenceIndex, min_entailment: float) -> list[Claim]:
    """Return the sentences of the best supported candidate, or none if no score exceeds `min_entailment`.

    A candidate's score is the lowest entailment probability of its sentences.
    """
    best_claims: list[Claim] = []
    best_score = min_entailment
    for candidate in candidates:
        claims = [Claim(sentence, index.retrieve_evidence(sentence)) for sentence in split_sentences(candidate)]
        score = min(_score_support(claim, index) for claim in claims)
        if score > best_score:
            best_claims = claims
            best_score = score
        if score >= EARLY_EXIT_ENTAILMENT:
            break
    return best_claims


def select_quotes(context: ItemContext, topic: Topic | None, max_words: int | None, max_count: int) -> list[Claim]:
    """Return the review sentences with the best keywords and readability, each as its own evidence."""
    index = context.index
    keywords = select_keywords(index, context.salience, topic)

    def score_quote(sentence_id: int) -> float:
        stems = index.sentence_stems[sentence_id]
        keyword_weight = sum(weight for stem, weight in keywords.items() if stem in stems)
        return score_readability(index.sentences[sentence_id]) * (KEYWORD_WEIGHT_SMOOTHING + keyword_weight)

    candidate_ids = topic.sentence_ids if topic else range(len(index.sentences))
    ranking = sorted(candidate_ids, key=score_quote, reverse=True)
    selected_ids = take_within_budget(ranking, index.sentences.__getitem__, max_words=max_words, max_count=max_count)
    return [Claim(" ".join(index.sentences[sentence_id].split()), [sentence_id]) for sentence_id in selected_ids]


def build_evidence(claim: Claim, context: ItemContext, reviews: Sequence[Review]) -> Iterator[Evidence]:
    """Yield a quote for each evidence sentence of `claim`. `reviews` are those of `context.index`, in its order.

    A quote's concept is the most salient stem that it shares with the claim and that no earlier quote has used.
    """
    index = context.index
    salience = context.salience
    unused_stems = sorted({stem for stem in list_content_stems(claim.text) if stem in salience.surface_forms})
    for sentence_id in claim.evidence_ids:
        shared_stems = [stem for stem in unused_stems if stem in index.sentence_stems[sentence_id]]
        concept_stem = max(shared_stems, key=salience.score_stem, default=None)
        sentiment = context.sentiments.score_sentence(sentence_id)
        agreeing_ids = [sentence_id]
        if concept_stem:
            unused_stems.remove(concept_stem)
            agreeing_ids += _find_agreeing_sentences(concept_stem, sentiment, context)
        supporter_ids = tuple(reviews[review_index].id for review_index in sorted(index.find_reviews(agreeing_ids)))
        first_review_index = index.review_indices[sentence_id][0]
        yield Evidence(
            review=reviews[first_review_index].id,
            text=index.sentences[sentence_id],
            supporters=len(supporter_ids),
            concept=salience.surface_forms[concept_stem] if concept_stem else None,
            sentiment=round(sentiment, 2),
            supporting_reviews=supporter_ids,
            claim=claim.text,
        )


def _score_support(claim: Claim, index: SentenceIndex) -> float:
    if not claim.evidence_ids:
        return 0.0
    return score_entailment(index.format_premise(claim.evidence_ids), claim.text)


def _find_agreeing_sentences(stem: str, sentiment: float, context: ItemContext) -> list[int]:
    """Return the ids of the sampled sentences that contain `stem` and have the polarity of `sentiment`."""
    polarity = classify_polarity(sentiment)
    scores = context.sentiments.score_sample(context.index.postings[stem], SUPPORTER_SAMPLE_SIZE)
    return [sentence_id for sentence_id, score in scores.items() if classify_polarity(score) == polarity]

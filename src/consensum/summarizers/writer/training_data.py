"""Training pairs of a prompt and a target, from reference summaries or from pseudo-references."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from consensum.opinions.sentiment import SentimentEstimator
from consensum.reviews.item import Item
from consensum.summarizers.writer.prompt import MAX_QUOTES, Topic, build_prompt
from consensum.summarizers.writer.salience import SalienceModel, SummaryExample
from consensum.summarizers.writer.statements import is_statement
from consensum.text.budget import count_words
from consensum.text.sentence_index import SentenceIndex, list_content_stems
from consensum.text.sentences import split_sentences

PSEUDO_REFERENCE_WORDS = 70
MIN_SOURCE_REVIEWS = 6  # for an item to yield pseudo-references
MAX_SAMPLED_REVIEWS = 150
LENGTH_SMOOTHING = 3  # added to a sentence's content stem count before its score is normalized by length
TOPIC_PROMPT_RATE = 0.2  # the share of whole-summary targets whose prompt names a topic
MAX_TARGET_QUOTES = MAX_QUOTES - 2


class TrainingPair(NamedTuple):
    """An encoder input and the text that the decoder learns to generate from it."""

    prompt: str
    target: str


def build_summary_examples(items: Sequence[Item]) -> list[SummaryExample]:
    """Return one example for each reference of each item."""
    return [
        SummaryExample(SentenceIndex(item.name, item.texts), reference)
        for item in items
        for reference in item.references
    ]


def add_pseudo_references(items: Sequence[Item], sample_count: int, seed: int) -> list[Item]:
    """Return up to `sample_count` samples of the items' reviews, each with one pseudo-reference.

    A third of each sample is held out, and its most representative statements form the pseudo-reference.
    """
    eligible_items = [item for item in items if len(item.reviews) >= MIN_SOURCE_REVIEWS]
    if not eligible_items:
        return []
    rng = random.Random(seed)
    samples = []
    for sample_index in range(sample_count):
        item = eligible_items[sample_index % len(eligible_items)]
        reviews = sorted(item.reviews, key=lambda review: review.text)
        reviews = rng.sample(reviews, min(len(reviews), MAX_SAMPLED_REVIEWS))
        held_out_count = len(reviews) // 3
        held_out_texts = [review.text for review in reviews[:held_out_count]]
        input_reviews = tuple(reviews[held_out_count:])
        input_index = SentenceIndex(item.name, [review.text for review in input_reviews])
        if reference := _build_pseudo_reference(held_out_texts, input_index):
            samples.append(replace(item, reviews=input_reviews, references=(reference,)))
    return samples


def _build_pseudo_reference(held_out_texts: Sequence[str], input_index: SentenceIndex) -> str:
    """Greedily select the statements whose uncovered content stems are most frequent in `input_index`."""
    statements = sorted({*filter(is_statement, split_sentences(text)) for text in held_out_texts})
    stems_by_statement = {statement: list_content_stems(statement) for statement in statements}
    # A target with a stem that is absent from the input would teach the model to hallucinate.
    candidates = [
        statement
        for statement, stems in stems_by_statement.items()
        if all(stem in input_index.postings for stem in stems)
    ]
    covered_stems: set[str] = set()

    def score_statement(statement: str) -> float:
        stems = stems_by_statement[statement]
        total = sum(len(input_index.postings[stem]) ** 0.5 for stem in stems if stem not in covered_stems)
        return total / (len(stems) + LENGTH_SMOOTHING)

    selected: list[str] = []
    while candidates and count_words(" ".join(selected)) < PSEUDO_REFERENCE_WORDS:
        best_statement = max(candidates, key=score_statement)
        if score_statement(best_statement) == 0:
            break
        selected.append(best_statement)
        covered_stems.update(stems_by_statement[best_statement])
    return " ".join(selected)


def build_training_pairs(
    examples: Sequence[SummaryExample],
    salience_model: SalienceModel,
    estimator: SentimentEstimator,
    *,
    single_pass: bool,
    leave_one_out: bool,
    seed: int,
) -> list[TrainingPair]:
    """Return a pair for each summary if `single_pass` is set, or else for each of its sentences.

    A prompt states the sentiment of its target, so that the model learns to follow it. Set `leave_one_out` if
    `salience_model` was trained on `examples`.
    """
    rng = random.Random(seed)
    targets_by_example = [[summary] if single_pass else split_sentences(summary) for _, summary in examples]
    sentiments = iter(estimator.score([*targets for targets in targets_by_example]).tolist())
    pairs = []
    for (index, summary), targets in zip(examples, targets_by_example, strict=True):
        salience = salience_model.predict_salience(index, summary if leave_one_out else None)
        for target in targets:
            shared_stems = [stem for stem in list_content_stems(target) if stem in salience.surface_forms]
            nouns = [stem for stem in shared_stems if salience.is_noun(stem)]
            topic = None
            if nouns and (not single_pass or rng.random() < TOPIC_PROMPT_RATE):
                (noun,) = rng.choices(nouns, weights=[len(index.postings[stem]) for stem in nouns])
                topic = Topic(salience.surface_forms[noun].lower(), index.postings[noun])
            quote_ids = []
            if not single_pass:
                # The item's keywords do not predict one sentence of a long summary, so quote its evidence.
                quote_ids = index.select_covering(dict.fromkeys(shared_stems, 1.0), MAX_TARGET_QUOTES)
            pairs.append(TrainingPair(build_prompt(index, salience, next(sentiments), topic, quote_ids), target))
    return pairs

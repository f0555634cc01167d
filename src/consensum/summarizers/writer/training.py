"""Training of the consensus writer: the salience model, the sentiment calibration and the backbone.

Nothing imported here may import beam search, candidate ranking or the checks; otherwise editing them retrains BART.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from consensum.errors import ConsensumError
from consensum.opinions.sentiment import LinearProbe, SentimentEstimator
from consensum.reviews.item import filter_referenced
from consensum.summarizers.writer.backbone import load_pretrained_backbone
from consensum.summarizers.writer.config import WriterParameters
from consensum.summarizers.writer.fine_tuning import fine_tune_backbone
from consensum.summarizers.writer.model import SummaryStyle, WriterModel
from consensum.summarizers.writer.salience import SalienceModel, SummaryExample, train_salience_model
from consensum.summarizers.writer.sentiments import SentenceSentiments
from consensum.summarizers.writer.training_data import (
    PSEUDO_REFERENCE_WORDS,
    TrainingPair,
    add_pseudo_references,
    build_summary_examples,
    build_training_pairs,
)
from consensum.text.budget import count_words
from consensum.training.devices import select_device
from consensum.training.protocol import Splits, TrainingContext

MIN_REFERENCED_ITEMS = 100  # with fewer, pseudo-references give the better model
MAX_DEV_PAIRS = 128
SENTENCES_PER_PSEUDO_REFERENCE = 5
MAX_SINGLE_PASS_WORDS = 50  # longer summaries are learned and generated one sentence at a time
MAX_CALIBRATION_EXAMPLES = 120
CALIBRATION_SAMPLE_SIZE = 60  # sentences of each example
QUANTILE_COUNT = 11


@dataclass(frozen=True)
class _PreparedData:
    salience_model: SalienceModel
    style: SummaryStyle
    train_pairs: list[TrainingPair]
    dev_pairs: list[TrainingPair]


def train_writer_model(splits: Splits, parameters: WriterParameters, context: TrainingContext) -> WriterModel:
    """Train on the reference summaries of `splits`, or on pseudo-references if it has too few."""
    data = _prepare_data(splits, parameters.max_examples, context.seed)
    backbone = load_pretrained_backbone(parameters, select_device(context.device))
    fine_tune_backbone(
        backbone,
        train_pairs=data.train_pairs[: parameters.max_examples],
        dev_pairs=data.dev_pairs[:MAX_DEV_PAIRS],
        parameters=parameters,
        seed=context.seed,
        checkpoints=context.checkpoints,
    )
    return WriterModel(
        backbone=backbone,
        target_token_ids=sorted({*backbone.tokenizer.encode(pair.target).ids for pair in data.train_pairs}),
        salience_model=data.salience_model,
        style=data.style,
    )


def _prepare_data(splits: Splits, max_examples: int, seed: int) -> _PreparedData:
    """Run every step that needs the sentence indexes, so that they are freed before the backbone is loaded."""
    is_supervised = len(filter_referenced(splits.train)) >= MIN_REFERENCED_ITEMS and bool(filter_referenced(splits.dev))
    if not is_supervised:
        splits = _build_unsupervised_splits(splits, max_examples, seed)
    train_examples = build_summary_examples(splits.train)
    dev_examples = build_summary_examples(filter_referenced(splits.dev)[:MAX_DEV_PAIRS])[:MAX_DEV_PAIRS]
    if not (train_examples and dev_examples):
        raise ConsensumError(
            f"The reviews have too few full sentences to train consensus-writer: they yield {len(train_examples)} "
            f"train and {len(dev_examples)} dev pseudo-references. Remove it from `systems`."
        )
    estimator = LinearProbe.load_default()
    salience_model = train_salience_model(train_examples, seed)
    style = _estimate_style(train_examples, estimator, is_supervised)

    def build_pairs(examples: Sequence[SummaryExample], *, leave_one_out: bool) -> list[TrainingPair]:
        return build_training_pairs(
            examples, salience_model, estimator, single_pass=style.single_pass, leave_one_out=leave_one_out, seed=seed
        )

    train_pairs = build_pairs(train_examples[:max_examples], leave_one_out=True)
    dev_pairs = build_pairs(dev_examples, leave_one_out=False)
    return _PreparedData(salience_model, style, train_pairs, dev_pairs)


def _build_unsupervised_splits(splits: Splits, max_examples: int, seed: int) -> Splits:
    train_sample_count = math.ceil(max_examples / SENTENCES_PER_PSEUDO_REFERENCE)
    dev_sample_count = MAX_DEV_PAIRS // SENTENCES_PER_PSEUDO_REFERENCE
    return Splits(
        train=add_pseudo_references(splits.train, train_sample_count, seed),
        dev=add_pseudo_references(splits.dev or splits.train, dev_sample_count, seed + 1),
    )


def _estimate_style(
    examples: Sequence[SummaryExample], estimator: SentimentEstimator, is_supervised: bool
) -> SummaryStyle:
    mean_word_count = PSEUDO_REFERENCE_WORDS
    if is_supervised:
        mean_word_count = round(fmean(count_words(example.summary) for example in examples))
    single_pass = mean_word_count <= MAX_SINGLE_PASS_WORDS
    review_quantiles = [-1.0, 1.0]
    summary_quantiles = [-1.0, 1.0]
    if single_pass:
        # Summaries are more polarized than the mean review, so the two distributions are matched by quantile.
        sample = examples[:: math.ceil(len(examples) / MAX_CALIBRATION_EXAMPLES)]
        review_sentiments = [
            SentenceSentiments(example.sentence_index, estimator).estimate_mean(sample_size=CALIBRATION_SAMPLE_SIZE)
            for example in sample
        ]
        summary_sentiments = estimator.score([example.summary for example in sample])
        levels = np.linspace(0, 1, QUANTILE_COUNT)
        review_quantiles = np.quantile(review_sentiments, levels).tolist()
        summary_quantiles = np.quantile(summary_sentiments, levels).tolist()
    return SummaryStyle(
        single_pass=single_pass,
        mean_word_count=mean_word_count,
        review_sentiment_quantiles=review_quantiles,
        summary_sentiment_quantiles=summary_quantiles,
    )

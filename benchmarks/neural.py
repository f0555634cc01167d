"""Condense-Abstract against the plain implementation, at full size: python -m benchmarks.neural PROJECT

PROJECT has run the pipeline on the movies. Training time includes one epoch's share of the initial encoding.
"""

import resource
import sys
from dataclasses import replace
from itertools import batched
from pathlib import Path

import numpy as np
import torch

from benchmarks.common import print_row, time_call
from benchmarks.plain_model import PlainModel
from consensum.options import Options
from consensum.reviews.splits import read_items
from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.condense_abstract.abstract import Abstract
from consensum.summarizers.condense_abstract.config import AbstractParameters
from consensum.summarizers.condense_abstract.generation import generate_ids
from consensum.summarizers.condense_abstract.objective import NEGATIVE_SAMPLE_COUNT, Objective, count_source_tokens
from consensum.summarizers.loading import load_summarizer, run_summarizer
from consensum.text.tokens import tokenize
from consensum.training.devices import retain_freed_memory, use_matrix_precision
from consensum.training.optimizer import ConstrainedAdam
from consensum.training.trainer import make_length_batches, run_batches

PARAMETERS = AbstractParameters()
TRAIN_ITEM_COUNT = 160
TEST_ITEM_COUNT = 60
LARGE_REVIEW_COUNTS = (1000, 10_000)


def create_trainable_copy(network):
    """Return a copy of `network` with dropout and frozen embeddings, as in training."""
    copy = Abstract(network.config, PARAMETERS.dropout)
    copy.load_state_dict(network.state_dict())
    copy.embedding.requires_grad_(False)
    return copy


def time_plain_generation(plain_model, items, decoding):
    """Return the seconds that the plain model takes to summarize `items`."""
    plain_model.eval()
    item_reviews = [tokenize_reviews(item) for item in items]
    _, seconds = time_call(lambda: [plain_model.generate_summary(reviews, decoding) for reviews in item_reviews])
    return seconds


def time_plain_epoch(plain_model, items):
    """Return the seconds that the plain model takes to train on `items` once, after a warm-up batch."""
    reviews = [tokenize_reviews(item) for item in items]
    summaries = [tokenize(item.references[0], item.name) for item in items]
    optimizer = torch.optim.Adam(plain_model.train().parameters())

    def sample_negatives(seed):
        indices = np.random.default_rng(seed).integers(len(items), size=NEGATIVE_SAMPLE_COUNT)
        return [summaries[index] for index in indices]

    def train_on_items(item_count):
        for batch in batched(range(item_count), PARAMETERS.batch_size, strict=False):
            optimizer.zero_grad()
            losses = plain_model.compute_losses(
                items=[reviews[index] for index in batch],
                summaries=[summaries[index] for index in batch],
                negatives=[sample_negatives(index) for index in batch],
            )
            sum(losses).backward()
            optimizer.step()
            plain_model.apply_max_norm(PARAMETERS.max_norm)

    train_on_items(min(PARAMETERS.batch_size, len(items)))
    _, seconds = time_call(train_on_items, len(items))
    return seconds


def time_generation(summarizer, items):
    """Return the seconds that summarizing `items` takes after a warm-up, and those of beam search alone."""
    run_summarizer(summarizer, items[:1], Options())
    _, total_seconds = time_call(run_summarizer, summarizer, items, Options())
    sources = [summarizer.build_source(item) for item in items]
    _, search_seconds = time_call(generate_ids, summarizer.network, sources, summarizer.decoding)
    return total_seconds, search_seconds


def time_epoch(network, feature_builder, items):
    """Return the seconds of one epoch on `items` after a warm-up, plus its share of encoding them."""
    retain_freed_memory()
    examples, encoding_seconds = time_call(feature_builder.build_examples, items, None, uses_copy=True, is_train=True)
    lengths = [count_source_tokens(example) for example in examples]
    index_batches = make_length_batches(lengths, PARAMETERS.batch_size, np.random.default_rng(0))
    batches = [[examples[index] for index in indices] for indices in index_batches]
    optimizer = ConstrainedAdam(network, PARAMETERS.learning_rate, PARAMETERS.max_norm)
    objective = Objective(network, examples, PARAMETERS.hinge_weight)
    with use_matrix_precision(PARAMETERS.precision):
        run_batches(network, objective, batches[:2], optimizer)
        _, epoch_seconds = time_call(run_batches, network, objective, batches, optimizer)
    return epoch_seconds + encoding_seconds / PARAMETERS.epochs


def benchmark_large_items(summarizer, items):
    """Print the time and peak memory of summarizing one item with many reviews."""
    reviews = tuple([*item.reviews for item in items])
    for review_count in LARGE_REVIEW_COUNTS:
        large_item = replace(items[0], reviews=reviews[:review_count])
        _, seconds = time_call(run_summarizer, summarizer, [large_item], Options())
        peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print_row(f"one item of {len(large_item.reviews)} reviews", "", seconds, f"peak {peak_megabytes} MB")


def main(project_directory):
    """Print the comparison for the model in `project_directory`."""
    summarizer = load_summarizer(project_directory / "models/condense-abstract", "cpu")
    items = read_items(project_directory / "work/corpus/dev.jsonl")
    train_items = items[:TRAIN_ITEM_COUNT]
    test_items = items[:TEST_ITEM_COUNT]
    network = create_trainable_copy(summarizer.network)
    plain_model = PlainModel(summarizer.feature_builder.condense, network)

    plain_generation_seconds = time_plain_generation(plain_model, test_items, summarizer.decoding)
    plain_epoch_seconds = time_plain_epoch(plain_model, train_items)
    generation_seconds, search_seconds = time_generation(summarizer, test_items)
    epoch_seconds = time_epoch(network, summarizer.feature_builder, train_items)

    print_row("work", "plain (s)", "optimized (s)", "ratio")
    print_row(
        f"an epoch over {len(train_items)} movies",
        plain_epoch_seconds,
        epoch_seconds,
        plain_epoch_seconds / epoch_seconds,
    )
    print_row(
        f"summaries of {len(test_items)} movies (optimized search alone: {search_seconds:.2f} s)",
        plain_generation_seconds,
        generation_seconds,
        plain_generation_seconds / generation_seconds,
    )
    benchmark_large_items(summarizer, items)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

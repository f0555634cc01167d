"""Behavior of the consensus writer that the comparison table omits: python -m benchmarks.writer [NAME...]

Run it in a project that has trained the writer: on the movies, or for `unreferenced` on the hotels.
"""

import random
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.common import CORPORA, print_row, run_benchmarks, time_call
from consensum.backends.questions import compute_log_odds
from consensum.evaluation.customization import select_mixed_items
from consensum.evaluation.metrics.focus_judge import FOCUS_QUESTIONS, measure_focus_shares
from consensum.evaluation.scoring import compute_rouge_views, score_support
from consensum.options import Options
from consensum.reporting.figures import plot_line_panels
from consensum.reviews.item import Item, Review
from consensum.reviews.load import load_items
from consensum.reviews.splits import read_items
from consensum.summarizers.loading import load_summarizer, run_summarizer

MODEL_DIRECTORY = Path("models/consensus-writer")
TEST_SPLIT_PATH = Path("work/corpus/test.jsonl")
VERDICT_FIGURE_PATH = Path(__file__).parents[1] / "docs/images/verdict.png"

VERDICT_ITEM_COUNT = 8
JUDGED_REVIEW_COUNT = 70
SAMPLED_REVIEW_COUNT = 20
LATENCY_ITEM_COUNT = 10
LATENCY_REVIEW_COUNT = 100


class JudgedItem(NamedTuple):
    """An item's reviews, partitioned by the judge's polarity."""

    item: Item
    negative_reviews: list[Review]
    positive_reviews: list[Review]


@cache
def load_writer():
    return load_summarizer(MODEL_DIRECTORY, "cpu")


def generate_texts(items, **options):
    return [summary.summary for summary in run_summarizer(load_writer(), items, Options(**options))]


def judge_negative(texts):
    """Return a boolean array that is True where the judge model finds a text negative."""
    questions = [f"Review: {text}\nIs this review positive or negative?" for text in texts]
    return compute_log_odds(questions, "negative", "positive") > 0


def select_judged_items():
    """Return mixed test items that have at least `SAMPLED_REVIEW_COUNT` reviews of each polarity."""
    large_items = [item for item in read_items(TEST_SPLIT_PATH) if len(item.reviews) >= JUDGED_REVIEW_COUNT]
    judged_items = []
    for item in select_mixed_items(large_items[:60], 12, 0):
        reviews = item.reviews[:JUDGED_REVIEW_COUNT]
        judgments = list(zip(reviews, judge_negative([review.text for review in reviews]), strict=True))
        negative_reviews = [review for review, is_negative in judgments if is_negative]
        positive_reviews = [review for review, is_negative in judgments if not is_negative]
        if min(len(negative_reviews), len(positive_reviews)) >= SAMPLED_REVIEW_COUNT:
            judged_items.append(JudgedItem(item, negative_reviews, positive_reviews))
        if len(judged_items) == VERDICT_ITEM_COUNT:
            break
    return judged_items


def sample_reviews(judged_item, negative_count, rng):
    """Return the item with `SAMPLED_REVIEW_COUNT` reviews, of which `negative_count` are negative."""
    negative_reviews = rng.sample(judged_item.negative_reviews, negative_count)
    positive_reviews = rng.sample(judged_item.positive_reviews, SAMPLED_REVIEW_COUNT - negative_count)
    return replace(judged_item.item, reviews=(*negative_reviews, *positive_reviews))


def benchmark_verdict():
    """Measure the share of negative summaries as a function of the share of negative reviews."""
    x_label = "negative reviews (%)"
    y_label = "negative summaries (%)"
    judged_items = select_judged_items()
    print_row(x_label, f"{y_label}, of {len(judged_items)}")
    points = []
    for negative_count in range(0, SAMPLED_REVIEW_COUNT + 1, 4):
        rng = random.Random(negative_count)
        items = [sample_reviews(judged_item, negative_count, rng) for judged_item in judged_items]
        review_percentage = 100 * negative_count // SAMPLED_REVIEW_COUNT
        summary_percentage = float(100 * judge_negative(generate_texts(items)).mean())
        print_row(review_percentage, summary_percentage)
        points.append({x_label: review_percentage, y_label: summary_percentage, "": "consensus-writer"})
    plot_line_panels(points, x_label, y_label, "", "").savefig(VERDICT_FIGURE_PATH, dpi=80)


def benchmark_focus():
    """Measure how often a summary reflects each focus, without and with the `focus` option."""
    items = select_mixed_items(read_items(TEST_SPLIT_PATH)[:50], 10, 0)
    general_texts = generate_texts(items)
    print_row("focus", "% without", "% with")
    for focus in FOCUS_QUESTIONS:
        print_row(focus, *measure_focus_shares(focus, general_texts, generate_texts(items, focus=focus)).values())


def benchmark_latency():
    """Measure the time to summarize one item, after a warmup item."""
    warmup_item, *items = [
        replace(item, reviews=item.reviews[:LATENCY_REVIEW_COUNT])
        for item in read_items(TEST_SPLIT_PATH)
        if len(item.reviews) >= LATENCY_REVIEW_COUNT
    ]
    generate_texts([warmup_item])
    durations = []
    for item in items[:LATENCY_ITEM_COUNT]:
        _, seconds = time_call(generate_texts, [item])
        durations.append(seconds)
    label = f"{LATENCY_REVIEW_COUNT} reviews, {torch.get_num_threads()} threads: median and worst seconds"
    print_row(label, median(durations), max(durations))


def benchmark_unreferenced():
    """Score a writer that was trained without reference summaries against the hotels' references."""
    items = load_items(CORPORA["hotels"])
    texts = generate_texts(items, words=75)
    for view, scores in compute_rouge_views(items, texts).items():
        print_row(view, *scores.mean(0).tolist())
    print_row("support", float(np.mean(score_support(items, texts))))


if __name__ == "__main__":
    run_benchmarks(benchmark_verdict, benchmark_focus, benchmark_latency, benchmark_unreferenced)

"""The quality of sentiment scores and of extractive summaries: python -m benchmarks.quality [NAME...]"""

import json
from dataclasses import replace
from statistics import fmean

import numpy as np
import polars

from benchmarks.common import CORPORA, DATA_DIRECTORY, analyze_with_cache, print_row, run_benchmarks
from consensum.evaluation.scoring import compute_rouge_views
from consensum.evaluation.selection_experiment import METHODS, compute_errors_by_method
from consensum.opinions.estimators import load_estimator
from consensum.options import DEFAULT_EPSILON, Options
from consensum.reviews.load import load_items
from consensum.summarizers.extractive.summarizer import CoverageSummarizer

SUMMARY_SIZES = (3, 5, 10, 15, 20)
MAX_ITEMS = 100
MAX_REVIEWS_PER_ITEM = 200
SNIPPET_STRIDE = 20


def benchmark_sentiment():
    """Print each estimator's error against the critics' ratings, on a sample of the rated snippets."""
    snippets = polars.read_ndjson(DATA_DIRECTORY / "sentiment/critics.jsonl.gz", infer_schema_length=None)
    rated_snippets = snippets.drop_nulls("score")[::SNIPPET_STRIDE]
    print_row("estimator", "mean absolute error")
    for name in ("default", "accurate"):
        predictions = load_estimator(name).score(rated_snippets["text"].to_list())
        print_row(name, float(np.abs(predictions - rated_snippets["score"].to_numpy()).mean()))


def benchmark_hotels():
    """Print the ROUGE scores of 75-word summaries of the hotels."""
    items = load_items(CORPORA["hotels"])
    summaries = CoverageSummarizer().summarize_analyses(analyze_with_cache(items), Options(words=75))
    views = compute_rouge_views(items, [summary.summary for summary in summaries])
    print(json.dumps({view: scores.mean(axis=0).round(2).tolist() for view, scores in views.items()}))


def benchmark_errors():
    """Print each method's sentiment errors, averaged over `SUMMARY_SIZES`."""
    print_row("corpus", "method", "sent-err", "penalized")
    for corpus_name in ("earphones", "doctors"):
        items = load_items(CORPORA[corpus_name])[:MAX_ITEMS]
        truncated_items = [replace(item, reviews=item.reviews[:MAX_REVIEWS_PER_ITEM]) for item in items]
        errors = compute_errors_by_method(analyze_with_cache(truncated_items), SUMMARY_SIZES, DEFAULT_EPSILON)
        for method in METHODS:
            plain_errors, penalized_errors = zip(*(errors[method, k] for k in SUMMARY_SIZES), strict=True)
            print_row(corpus_name, method, fmean(plain_errors), fmean(penalized_errors))


if __name__ == "__main__":
    run_benchmarks(benchmark_sentiment, benchmark_hotels, benchmark_errors)

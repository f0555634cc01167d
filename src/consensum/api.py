"""The Python interface. The command line and the server are thin layers over it."""

from collections.abc import Sequence
from typing import Any

from consensum.opinions.analyzer import Analyzer
from consensum.options import Options, split_options
from consensum.results import Summary, attach_report
from consensum.reviews.item import Item
from consensum.reviews.load import load_dataset
from consensum.summarizers.loading import create_method, run_summarizer, summarize_with_model
lazy from consensum.cluster import summarize_on_cluster
lazy from consensum.tracking.registry import resolve_model_directory


def summarize(reviews: Any, **keywords: Any) -> list[Summary]:
    """Return a summary of each item in `reviews`: a list of strings or records, a data frame, or a path.

    `keywords` are the fields of `InputOptions` and `Options`.
    """
    input_options, other_keywords = split_options(keywords)
    options = Options(**other_keywords)
    if options.scheduler:
        return summarize_on_cluster(reviews, input_options, options)
    items, report = load_dataset(reviews, input_options)
    return attach_report(summarize_items(items, options), report)


def summarize_items(items: Sequence[Item], options: Options, analyzer: Analyzer | None = None) -> list[Summary]:
    """Summarize loaded items in this process, with the method or the model that `options` name."""
    if options.model:
        return summarize_with_model(resolve_model_directory(str(options.model)), "auto", options, items)
    return run_summarizer(create_method(options.method), items, options, analyzer)

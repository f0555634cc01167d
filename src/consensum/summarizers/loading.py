"""Summarizers from a registry name or a model directory."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from consensum.errors import ConsensumError
from consensum.opinions.analyzer import Analyzer
from consensum.options import Options
from consensum.registry import SUMMARIZERS, find_class_by_kind
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.summarizers.protocol import Summarizer
lazy from consensum.training.artifact import ModelArtifact


def create_method(name: str, **settings: Any) -> Summarizer:
    """Return the untrained summarizer `name`. `settings` are fields of `UntrainedSummarizer`."""
    return SUMMARIZERS[name].load_class()(**settings)


def load_summarizer(model_directory: Path, device: str = "auto") -> Summarizer:
    """Load the stored summarizer in `model_directory`."""
    kind = ModelArtifact.load(model_directory, with_arrays=False).kind
    model_class = find_class_by_kind(kind)
    if not hasattr(model_class, "summarize"):
        raise ConsensumError(f"{model_directory} holds a model of kind {kind!r}, which is not a summarizer.")
    return model_class.load(model_directory, device)


def run_summarizer(
    summarizer: Summarizer, items: Sequence[Item], options: Options, analyzer: Analyzer | None = None
) -> list[Summary]:
    """Summarize `items`, after rejecting any option that `summarizer` would ignore."""
    validate_options(summarizer, options)
    return summarizer.summarize(items, options, analyzer or Analyzer(options))


def validate_options(summarizer: Summarizer, options: Options) -> None:
    """Raise `ConsensumError` if `options` sets an option that `summarizer` would ignore."""
    system_name = "This model" if options.model else f"The method {options.method}"
    options.reject_unsupported(summarizer.supported_options, system_name)


def summarize_with_model(model_directory: Path, device: str, options: Options, items: Sequence[Item]) -> list[Summary]:
    """Summarize `items` with a stored model, which stays loaded until its files change or another is used."""
    model_directory = model_directory.resolve()
    modified_time = max(path.stat().st_mtime for path in (model_directory, *model_directory.glob("*")))
    return run_summarizer(_load_cached(model_directory, device, modified_time), items, options)


@lru_cache(maxsize=1)
def _load_cached(model_directory: Path, device: str, _modified_time: float) -> Summarizer:
    return load_summarizer(model_directory, device)

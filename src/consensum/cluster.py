"""Summarizing a directory of review files on Dask. Each worker holds some of the items; no process holds them all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
lazy from distributed import Client, Future

from consensum.backends.dask import (
    connect_to_scheduler,
    load_grouped,
    map_in_batches,
    map_partitions,
    reduce_partitions,
    share_value,
)
from consensum.backends.encoder import FloatArray
from consensum.errors import ConsensumError
from consensum.ontology.concepts import Ontology
from consensum.opinions.analyzer import Analyzer
from consensum.opinions.estimators import load_estimator
from consensum.opinions.extraction import (
    analyze_items,
    induce_from_sentences,
    mask_name_in_sentences,
    sample_sentences,
    split_readable_sentences,
)
from consensum.opinions.sentiment import SentimentEstimator
from consensum.options import InputOptions, Options
from consensum.results import InputReport, Summary, attach_report
from consensum.reviews.assembly import ItemPart, build_item_parts, is_reportable, merge_item_parts
from consensum.reviews.files import list_review_files
from consensum.reviews.interpretation import Interpretation, interpret_sources
from consensum.reviews.item import Item
from consensum.reviews.load import load_items, require_reviews
from consensum.reviews.source import Source, SourceProfile
from consensum.summarizers.extractive.focus import count_mentions, resolve_focus
from consensum.summarizers.extractive.summarizer import ExtractiveSummarizer
from consensum.summarizers.loading import create_method, summarize_with_model, validate_options
from consensum.summarizers.preset import KIND as PRESET_KIND
from consensum.summarizers.preset import Preset
from consensum.summarizers.protocol import Summarizer
from consensum.training.artifact import ModelArtifact
lazy from consensum.tracking.registry import resolve_model_directory

TEXTS_PER_TASK = 2000

type Partitions = list[Future[list[Item]]]
type Position = tuple[int, int]  # the index of a file, and of an item in that file


class PositionedPart(NamedTuple):
    """The rows of an item in one or all files, with the position at which it first appears."""

    position: Position
    part: ItemPart


class PartitionHeader(NamedTuple):
    """What the client needs to know of the items that stay on a worker."""

    position_by_id: dict[str, Position]
    excluded: Counter[str]


@dataclass(frozen=True)
class DistributedEstimator:
    """The sentiment estimator `name`, run on the workers of the Dask scheduler at `scheduler`."""

    name: str
    scheduler: str

    @property
    def multilingual(self) -> bool:
        """Whether the estimator reads languages other than English."""
        return self.name == "multilingual"

    def score(self, texts: Sequence[str]) -> FloatArray:
        """Return the sentiment of each text."""
        score_batch = partial(_score_texts, load_estimator(self.name))
        return np.array(map_in_batches(score_batch, texts, TEXTS_PER_TASK, self.scheduler), np.float32)


def summarize_on_cluster(source: Any, input_options: InputOptions, options: Options) -> list[Summary]:
    """Summarize the files at the path `source` on `options.scheduler`, with the same result as one process.

    The workers must be able to read the files, and any stored model, at the same paths.
    """
    address = options.scheduler
    if not address:
        raise ValueError("summarize_on_cluster requires options.scheduler.")
    paths = _list_input_files(source, input_options)
    summarizer, options = _resolve_summarizer(options)
    with connect_to_scheduler(address) as client:
        partitions, position_by_id, report = _load_partitions(client, paths, input_options)
        if isinstance(summarizer, Path):
            futures = map_partitions(client, partial(summarize_with_model, summarizer, "auto", options), partitions)
        elif isinstance(summarizer, ExtractiveSummarizer) and summarizer.uses_opinions(options):
            futures = _summarize_opinions(client, summarizer, partitions, options)
        else:
            futures = map_partitions(client, partial(_summarize_partition, summarizer, options), partitions)
        summaries = [*partition_summaries for partition_summaries in client.gather(futures)]
    return attach_report(sorted(summaries, key=lambda summary: position_by_id[summary.item]), report)


def _list_input_files(source: Any, input_options: InputOptions) -> list[Path]:
    if not isinstance(source, str | PathLike):
        raise ConsensumError(f"scheduler requires a path that its workers can read, got {type(source).__name__}.")
    if input_options.item:
        raise ConsensumError(f"scheduler summarizes every item, got item={input_options.item!r}. Remove one of them.")
    paths = list_review_files(Path(source).resolve())
    if not paths:
        raise ConsensumError(f"There are no review files in {source}.")
    return paths


def _resolve_summarizer(options: Options) -> tuple[Summarizer | Path, Options]:
    """Return an untrained summarizer, or the directory of a model for the workers to load, and its options."""
    summarizer: Summarizer
    if options.model:
        model_directory = resolve_model_directory(str(options.model)).resolve()
        if ModelArtifact.load(model_directory, with_arrays=False).kind != PRESET_KIND:
            return model_directory, options
        summarizer, options = Preset.load(model_directory, "cpu").resolve(options)
    else:
        summarizer = create_method(options.method)
        validate_options(summarizer, options)
    if isinstance(summarizer, ExtractiveSummarizer):
        summarizer.validate_option_values(options)
    return summarizer, options


def _load_partitions(
    client: Client, paths: list[Path], options: InputOptions
) -> tuple[Partitions, dict[str, Position], InputReport]:
    """Read `paths` on the workers. Return non-empty partitions of whole items, their positions and the report.

    Each file is read twice, because the scale and the date order depend on all files.
    """
    profiles = client.gather(map_partitions(client, partial(_profile_file, paths, options), range(len(paths))))
    interpretation = interpret_sources(profiles, options)
    read_parts = partial(_read_parts, paths, options, interpretation)
    futures = load_grouped(client, read_parts, len(paths), _get_item_key, _merge_parts)
    headers = client.gather(map_partitions(client, _build_header, futures))
    report = interpretation.build_report(_merge_counts([header.excluded for header in headers]))
    require_reviews(report)
    nonempty_futures = list(compress(futures, [header.position_by_id for header in headers]))
    position_by_id = {**header.position_by_id for header in headers}
    return map_partitions(client, _list_items, nonempty_futures), position_by_id, report


def _summarize_opinions(
    client: Client, summarizer: ExtractiveSummarizer, partitions: Partitions, options: Options
) -> list[Future[list[Summary]]]:
    """Run `summarizer` in stages, because the ontology and the focus depend on all items."""
    background = load_items(options.focus_file) if options.focus_file else []
    analyzer = Analyzer(options)
    ontology = analyzer.ontology or _induce_ontology(client, partitions, analyzer)
    analyze = partial(analyze_items, estimator=analyzer.estimator, skim=summarizer.can_skim(options))
    analyses = map_partitions(client, analyze, partitions, ontology=share_value(client, ontology))
    mention_counts = reduce_partitions(client, count_mentions, _merge_counts, analyses)
    focus = resolve_focus(options.focus, background, analyzer.estimator, ontology, mention_counts)
    return map_partitions(client, partial(summarizer.summarize_analyses, options=options, focus=focus), analyses)


def _induce_ontology(client: Client, partitions: Partitions, analyzer: Analyzer) -> Ontology:
    sample_partition = partial(_sample_masked_sentences, multilingual=analyzer.estimator.multilingual)
    sentences = reduce_partitions(client, sample_partition, _merge_samples, partitions)
    return induce_from_sentences(sentences, analyzer.options.extractor)


# The functions below run on the workers.


def _read_source(paths: list[Path], options: InputOptions, file_index: int) -> Source:
    return Source.read_file(paths[file_index], options, is_one_of_several=len(paths) > 1)


def _profile_file(paths: list[Path], options: InputOptions, file_index: int) -> SourceProfile:
    return _read_source(paths, options, file_index).build_profile()


def _read_parts(
    paths: list[Path], options: InputOptions, interpretation: Interpretation, file_index: int
) -> list[PositionedPart]:
    parts = build_item_parts(_read_source(paths, options, file_index), interpretation, file_index)
    return [PositionedPart((file_index, item_index), part) for item_index, part in enumerate(parts)]


def _get_item_key(positioned: PositionedPart) -> str:
    return positioned.part.key


def _merge_parts(parts: list[PositionedPart]) -> PositionedPart:
    parts = sorted(parts, key=lambda positioned: positioned.position)
    return PositionedPart(parts[0].position, merge_item_parts([part for _, part in parts]))


def _build_header(partition: list[PositionedPart]) -> PartitionHeader:
    return PartitionHeader(
        position_by_id={part.item.id: position for position, part in partition if is_reportable(part)},
        excluded=_merge_counts([part.excluded for _, part in partition]),
    )


def _list_items(partition: list[PositionedPart]) -> list[Item]:
    return [part.item for _, part in partition if is_reportable(part)]


def _summarize_partition(summarizer: Summarizer, options: Options, items: list[Item]) -> list[Summary]:
    return summarizer.summarize(items, options, Analyzer(options))


def _sample_masked_sentences(items: list[Item], multilingual: bool) -> list[str]:
    return sample_sentences(
        [*mask_name_in_sentences(item, split_readable_sentences(item, multilingual).sentences) for item in items]
    )


def _merge_samples(samples: list[list[str]]) -> list[str]:
    return sample_sentences([*sample for sample in samples])


def _merge_counts[T](counters: list[Counter[T]]) -> Counter[T]:
    return sum(counters, Counter())


def _score_texts(estimator: SentimentEstimator, texts: Sequence[str]) -> list[float]:
    return estimator.score(texts).tolist()

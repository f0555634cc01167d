"""The models that a server holds: the sentiment estimator, and a stored summarizer that tracks its URI."""

import logging
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from consensum.backends.encoder import FloatArray
from consensum.errors import ConsensumError
from consensum.opinions.sentiment import LinearProbe
from consensum.options import Options
from consensum.registry import WRAPPERS
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.serving.batching import Batcher
from consensum.summarizers.loading import load_summarizer, run_summarizer
from consensum.summarizers.protocol import Summarizer
from consensum.tracking.registry import resolve_model_directory, resolve_version
from consensum.training.artifact import ModelArtifact

log = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 3
REGISTRY_PREFIX = "models:/"
# An untrained or user-defined system may pool its items, as in ontology induction. Merging two requests
# would then let the reviews of one change the response to the other.
UNMERGEABLE_KINDS = frozenset(entry.kind for entry in WRAPPERS.values())


class SharedEstimator:
    """The default sentiment estimator, with concurrent calls batched."""

    multilingual = False

    def __init__(self) -> None:
        probe = LinearProbe.load_default()
        self._batcher = Batcher[str, float](lambda texts: probe.score(texts).tolist())

    def score(self, texts: Sequence[str]) -> FloatArray:
        """Return the sentiment of each text."""
        return np.array(self._batcher(texts), np.float32)


@dataclass(frozen=True)
class _Request:
    items: Sequence[Item]
    options: Options


@dataclass(frozen=True)
class _LoadedModel:
    version: str
    summarizer: Summarizer
    can_merge_requests: bool


class ServedModel:
    """The summarizer that `uri` currently names. The previous version serves until a new one has loaded."""

    def __init__(self, uri: str) -> None:
        self.uri = uri
        self._loaded: _LoadedModel | None = None
        self._batcher = Batcher(self._answer_requests)
        self._stop_event = threading.Event()

    @property
    def version(self) -> str | None:
        """The URI of the loaded model, with any registry alias resolved; None if no model is loaded."""
        return self._loaded.version if self._loaded else None

    def refresh(self) -> None:
        """Load the version that `uri` names, unless it is loaded already."""
        version = self.uri
        if self.uri.startswith(REGISTRY_PREFIX):
            model_version = resolve_version(self.uri)
            version = f"{REGISTRY_PREFIX}{model_version.name}/{model_version.version}"
        if version == self.version:
            return
        model_directory = resolve_model_directory(version)
        summarizer = load_summarizer(model_directory)
        kind = ModelArtifact.load(model_directory, with_arrays=False).kind
        self._loaded = _LoadedModel(version, summarizer, can_merge_requests=kind not in UNMERGEABLE_KINDS)
        log.info("Serving %s.", version)

    def poll_for_updates(self) -> None:
        """Call `refresh` periodically until `stop_polling` is called. A repeated error is logged once."""
        last_message = ""
        while not self._stop_event.wait(POLL_INTERVAL_SECONDS):
            try:
                self.refresh()
            except Exception as error:
                if str(error) != last_message:
                    last_message = str(error)
                    log.warning("Cannot update the model %s: %s", self.uri, last_message)

    def stop_polling(self) -> None:
        """Make `poll_for_updates` return."""
        self._stop_event.set()

    def summarize(self, items: Sequence[Item], options: Options) -> list[Summary]:
        """Return one summary for each item. Concurrent calls with equal `options` share one model call."""
        (summaries,) = self._batcher([_Request(items, options)])
        return summaries

    def _answer_requests(self, requests: Sequence[_Request]) -> list[list[Summary]]:
        loaded = self._loaded  # read once, because `refresh` runs in another thread
        if loaded is None:
            raise ConsensumError("This server has no trained model yet. Omit `model`, or run the pipeline.")
        if loaded.can_merge_requests:
            return _summarize_merged(loaded.summarizer, requests)
        return [run_summarizer(loaded.summarizer, request.items, request.options) for request in requests]


def _summarize_merged(summarizer: Summarizer, requests: Sequence[_Request]) -> list[list[Summary]]:
    """Return the summaries of each request, with one call to `summarizer` for each distinct set of options."""
    items_by_options = defaultdict[Options, list[Item]](list)
    for request in requests:
        items_by_options[request.options] += request.items
    summaries_by_options = {
        options: iter(_summarize_with_unique_ids(summarizer, items, options))
        for options, items in items_by_options.items()
    }
    return [list(islice(summaries_by_options[request.options], len(request.items))) for request in requests]


def _summarize_with_unique_ids(summarizer: Summarizer, items: Sequence[Item], options: Options) -> list[Summary]:
    """Summarize `items` under temporary ids, because two requests may use the same id."""
    renumbered_items = [replace(item, id=str(index)) for index, item in enumerate(items)]
    summaries = run_summarizer(summarizer, renumbered_items, options)
    return [replace(summary, item=item.id) for item, summary in zip(items, summaries, strict=True)]

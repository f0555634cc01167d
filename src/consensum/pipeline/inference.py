"""Summaries for stages, computed locally or on the Dask scheduler that `params.yaml` names."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from consensum.options import Options
from consensum.pipeline.workspace import Workspace
from consensum.registry import WRAPPERS
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.summarizers.loading import summarize_with_model
from consensum.training.artifact import ModelArtifact
lazy from consensum.backends.dask import map_in_batches

ITEMS_PER_TASK = 16


def generate_summaries(workspace: Workspace, model_directory: Path, items: Sequence[Item]) -> list[Summary]:
    """Summarize `items` with a stored model. Workers must see `model_directory` at the same path."""
    params = workspace.params
    summarize = partial(summarize_with_model, model_directory, params.device, Options())
    # A wrapped system may depend on all items together, as an induced ontology does.
    if params.scheduler and ModelArtifact.load(model_directory, with_arrays=False).kind not in WRAPPERS:
        return map_in_batches(summarize, items, ITEMS_PER_TASK, params.scheduler)
    return summarize(items)

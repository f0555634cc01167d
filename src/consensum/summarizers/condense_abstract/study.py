"""The summaries that the paper's customization study compares."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

from consensum.options import Options
from consensum.reviews.item import Item
from consensum.summarizers.condense_abstract.summarizer import AbstractiveSummarizer
from consensum.text.focus import parse_focus

BATCH_SIZE = 25


@dataclass(frozen=True, kw_only=True)
class FocusVariants:
    """One summary for each item in each list. The dictionaries are keyed by focus."""

    general: list[str]  # without a focus
    query_only: dict[str, list[str]]  # the paper's method: the query changes, and all reviews are read
    with_selection: dict[str, list[str]] | None  # also selects the reviews; None if the model's focus share is 1


def generate_focus_variants(
    model: AbstractiveSummarizer, items: Sequence[Item], focuses: Sequence[str]
) -> FocusVariants:
    """Summarize `items` without a focus and with each of `focuses`. `model.supports_focus` must be True.

    A focus with a word that is not in the model's vocabulary, such as "acting" outside films, is omitted.
    """
    known_words = model.feature_builder.vocabulary.ids.keys()
    focuses = [focus for focus in focuses if known_words >= set(parse_focus(focus).topic.split())]
    customizations = {focus: model.create_customization(Options(focus=focus)) for focus in focuses}
    general: list[str] = []
    query_only: dict[str, list[str]] = {focus: [] for focus in focuses}
    with_selection: dict[str, list[str]] | None = {focus: [] for focus in focuses} if model.focus.share < 1 else None
    for batch in batched(items, BATCH_SIZE, strict=False):
        full_sources = [model.build_source(item) for item in batch]
        general += model.generate_texts(batch, full_sources)
        for focus, customization in customizations.items():
            query_only[focus] += model.generate_texts(batch, full_sources, customization)
            if with_selection is not None:
                selected_sources = [model.build_source(item, customization) for item in batch]
                with_selection[focus] += model.generate_texts(batch, selected_sources, customization)
    return FocusVariants(general=general, query_only=query_only, with_selection=with_selection)

"""The interface of every `--method`, trained system and user-defined system."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from consensum.options import Options
from consensum.results import Summary
from consensum.reviews.item import Item

if TYPE_CHECKING:  # keeps opinion extraction out of the code fingerprint of systems that do not use it
    from consensum.opinions.analyzer import Analyzer


class Summarizer(Protocol):
    """Turns items into summaries."""

    @property
    def supported_options(self) -> frozenset[str]:
        """The options that this system reads, usually a class variable. Setting any other is an error."""

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Return one summary for each item, in order."""


@dataclass(frozen=True, kw_only=True)
class UntrainedSummarizer:
    """Base of the summarizers that `--method` selects. The pipeline sets these fields from `params.yaml`."""

    seed: int = 0
    word_budget: int = 25  # for systems that quote whole reviews, if neither `words` nor `k` is set

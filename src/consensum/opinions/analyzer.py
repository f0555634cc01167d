"""The opinion analysis that summarizers share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from consensum.options import Options
from consensum.reviews.item import Item
lazy from consensum.ontology.concepts import Ontology
lazy from consensum.ontology.files import load_ontology
lazy from consensum.opinions.analysis import Analysis
lazy from consensum.opinions.cache import CachedEstimator
lazy from consensum.opinions.estimators import load_estimator
lazy from consensum.opinions.extraction import analyze_items
lazy from consensum.opinions.sentiment import SentimentEstimator


@dataclass(frozen=True)
class Analyzer:
    """Extracts opinions as the options `sentiment`, `ontology` and `extractor` specify.

    Models are loaded on first use, so a summarizer that needs no opinions pays nothing.
    """

    options: Options
    shared_estimator: SentimentEstimator | None = None  # replaces `options.sentiment`
    cache_path: Path | None = None  # a database of sentiment scores

    @cached_property
    def estimator(self) -> SentimentEstimator:
        """The sentiment estimator."""
        estimator = self.shared_estimator or load_estimator(str(self.options.sentiment))
        return CachedEstimator(estimator, self.cache_path) if self.cache_path else estimator

    @cached_property
    def ontology(self) -> Ontology | None:
        """The ontology that the options name, or None if it is to be induced."""
        return load_ontology(Path(self.options.ontology)) if self.options.ontology else None

    def analyze_items(self, items: Sequence[Item], *, skim: bool = False) -> list[Analysis]:
        """Return the opinions in each item. See `extraction.analyze_items` for `skim`."""
        ontology = self.ontology  # an invalid file is reported before any model is loaded
        return analyze_items(items, self.estimator, ontology, self.options.extractor, skim=skim)

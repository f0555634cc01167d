"""The base class of summarizers that quote analyzed reviews, and the default method."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import ClassVar, override

from consensum.opinions.analysis import Analysis
from consensum.opinions.analyzer import Analyzer
from consensum.options import DISPATCH_OPTIONS, Options, list_option_specs
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.reviews.load import load_items
from consensum.summarizers.extractive.composition import compose_summary
from consensum.summarizers.extractive.focus import Focus, count_mentions, resolve_focus
from consensum.summarizers.extractive.selection import Selection, build_eligible_units, select_by_coverage
from consensum.summarizers.extractive.units import Unit
from consensum.summarizers.protocol import UntrainedSummarizer


class ExtractiveSummarizer(UntrainedSummarizer, ABC):
    """A `Summarizer` that extracts opinions and quotes some of the units that state them.

    Subclasses define `supported_options` and `select_units`.
    """

    supported_options: ClassVar[frozenset[str]]

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Return one summary for each item, in order."""
        self.validate_option_values(options)
        if not items:
            return []
        background = load_items(options.focus_file) if options.focus_file else []
        analyses = analyzer.analyze_items(items, skim=self.can_skim(options))
        ontology = analyses[0].ontology
        focus = resolve_focus(options.focus, background, analyzer.estimator, ontology, count_mentions(analyses))
        return self.summarize_analyses(analyses, options, focus)

    def summarize_analyses(
        self, analyses: Sequence[Analysis], options: Options, focus: Focus | None = None
    ) -> list[Summary]:
        """Return one summary for each analyzed item. `focus` is the result of `resolve_focus`."""
        self.validate_option_values(options)
        with ThreadPoolExecutor(os.process_cpu_count()) as executor:
            return list(executor.map(lambda analysis: self._summarize_analysis(analysis, options, focus), analyses))

    def validate_option_values(self, options: Options) -> None:
        """Raise `ConsensumError` if a supported option has a value that this summarizer would ignore."""

    def uses_opinions(self, options: Options) -> bool:
        """Return True if `summarize` analyzes the items and passes them to `summarize_analyses`."""
        return True

    def can_skim(self, options: Options) -> bool:
        """Return True if a sample of the sentences that mention no aspect is sufficient."""
        return False

    @abstractmethod
    def select_units(self, analysis: Analysis, focus: Focus, options: Options, units: list[Unit]) -> Selection:
        """Select the units to quote from `units`, which are sorted by descending quality."""

    def _summarize_analysis(self, analysis: Analysis, options: Options, requested_focus: Focus | None) -> Summary:
        focus = requested_focus or Focus()
        selection = self.select_units(analysis, focus, options, build_eligible_units(analysis, focus, options))
        if not selection.units:
            focus_phrase = " on this focus" if requested_focus else ""
            limit_phrase = f" that fits in {options.words} words" if options.words else ""
            note = f"No opinion{focus_phrase} was found{limit_phrase}."
            selection = replace(selection, notes=(note, *selection.notes))
        return compose_summary(analysis, selection, focus)


class CoverageSummarizer(ExtractiveSummarizer):
    """Selects the units that cover all opinions at minimum cost (Le, Young and Hristidis)."""

    supported_options: ClassVar[frozenset[str]] = frozenset(list_option_specs(Options)) - DISPATCH_OPTIONS

    @override
    def can_skim(self, options: Options) -> bool:
        """Return True unless `epsilon` is "auto", whose search counts every covered sentence."""
        return options.epsilon != "auto"

    @override
    def select_units(self, analysis: Analysis, focus: Focus, options: Options, units: list[Unit]) -> Selection:
        """Solve the coverage problem, with a note if `time_limit` expired before optimality was proved."""
        selection = select_by_coverage(analysis, focus, options, units)
        if options.time_limit and selection.lower_bound != selection.cost:
            return replace(selection, notes=("The selection is not proved optimal.",))
        return selection

"""The extractive baselines that `--method` selects."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import ClassVar, override

import numpy as np

from consensum.errors import ConsensumError
from consensum.opinions.analysis import Analysis, Opinion
from consensum.opinions.analyzer import Analyzer
from consensum.options import Options
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.summarizers.baselines.opinosis import generate_phrases
from consensum.summarizers.baselines.popularity import Pair, rank_by_popularity, rank_proportionally
from consensum.summarizers.baselines.quoting import Quote, quote_reviews, summarize_ranking
from consensum.summarizers.extractive.focus import Focus
from consensum.summarizers.extractive.problem import build_instance
from consensum.summarizers.extractive.selection import MEAN_QUOTE_WORDS, Selection
from consensum.summarizers.extractive.summarizer import ExtractiveSummarizer
from consensum.summarizers.extractive.units import Unit
from consensum.text.budget import take_within_budget
from consensum.text.polarity import classify_polarity
lazy from consensum.summarizers.baselines.graph_methods import rank_sentences

MAX_GRAPH_TEXTS = 1000  # sumy compares every pair of texts in pure Python
SHUFFLE_SEED = 0
SENTENCE_OPTIONS = frozenset({"focus", "focus_file", "k", "words", "epsilon", "ontology", "extractor", "sentiment"})
WHOLE_REVIEW_OPTIONS = frozenset({"unit", "k", "words"})


class RankingBaseline(ExtractiveSummarizer):
    """Quotes the top sentences of a ranking. `epsilon` affects only the reported coverage cost."""

    name: ClassVar[str]
    supported_options: ClassVar[frozenset[str]] = SENTENCE_OPTIONS

    @override
    def validate_option_values(self, options: Options) -> None:
        """Reject epsilon="auto", which is estimated from a coverage solution."""
        if options.epsilon == "auto":
            raise ConsensumError(f"epsilon='auto' requires method='coverage', got method={self.name!r}.")

    @override
    def select_units(self, analysis: Analysis, focus: Focus, options: Options, units: list[Unit]) -> Selection:
        """Return the top units and their coverage cost."""
        assert options.epsilon != "auto"
        selected = self.take_top_units(analysis, options, units)
        cost = build_instance(analysis, focus, selected, options.epsilon).compute_cost(list(range(len(selected))))
        return Selection(selected, options.epsilon, cost, notes=self.get_ranking_notes(len(units)))

    def take_top_units(self, analysis: Analysis, options: Options, units: list[Unit]) -> list[Unit]:
        """Rank `units`, and return the best that fit in `options.k` and `options.words`."""
        # The shuffle keeps the quality order and the file order from influencing the baseline.
        sorted_units = sorted(units, key=lambda unit: unit.quote)
        permutation = np.random.default_rng(SHUFFLE_SEED).permutation(len(units))
        ranking = self.rank_units(analysis, options, [sorted_units[index] for index in permutation])
        return take_within_budget(
            ranking, lambda unit: unit.display_text, max_words=options.words, max_count=options.max_units
        )

    @abstractmethod
    def rank_units(self, analysis: Analysis, options: Options, units: list[Unit]) -> Iterable[Unit]:
        """Return some or all of `units`, which are in random order, best first."""

    def get_ranking_notes(self, unit_count: int) -> tuple[str, ...]:
        """Return the notes for the user on a ranking of `unit_count` units."""
        return ()


class MostPopular(RankingBaseline):
    """Quotes one sentence for each of the most frequent (aspect, polarity) points."""

    name = "most-popular"

    @override
    def rank_units(self, analysis: Analysis, options: Options, units: list[Unit]) -> Iterable[Unit]:
        """Return one unit for each point, by descending frequency of the point."""
        indices = rank_by_popularity(_list_unit_pairs(units, analysis.root), _list_item_pairs(analysis))
        return (units[index] for index in indices)


class Proportional(RankingBaseline):
    """Quotes sentences on each (aspect, polarity) point in proportion to its frequency."""

    name = "proportional"

    @override
    def rank_units(self, analysis: Analysis, options: Options, units: list[Unit]) -> Iterable[Unit]:
        """Return units in the order in which slots are apportioned to their points."""
        summary_size = options.max_units or (options.words or 0) // MEAN_QUOTE_WORDS + 1
        indices = rank_proportionally(_list_unit_pairs(units, analysis.root), _list_item_pairs(analysis), summary_size)
        return (units[index] for index in indices)


class GraphBaseline(RankingBaseline):
    """Ranks sentences with the sumy algorithm `name`."""

    @override
    def rank_units(self, analysis: Analysis, options: Options, units: list[Unit]) -> Iterable[Unit]:
        """Return the first `MAX_GRAPH_TEXTS` of `units`, best first."""
        quotes = [unit.quote for unit in units[:MAX_GRAPH_TEXTS]]
        return (units[index] for index in rank_sentences(quotes, self.name))

    @override
    def get_ranking_notes(self, unit_count: int) -> tuple[str, ...]:
        """Return a note if only a sample of the units is ranked."""
        if unit_count <= MAX_GRAPH_TEXTS:
            return ()
        return (f"{self.name} ranked a random {MAX_GRAPH_TEXTS:,} of the {unit_count:,} sentences.",)


class WholeReviewBaseline(RankingBaseline):
    """A baseline that also supports unit="reviews", with which it ranks whole reviews and extracts no opinions."""

    supported_options: ClassVar[frozenset[str]] = SENTENCE_OPTIONS | {"unit"}

    @override
    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Return one summary for each item, in order."""
        if self.uses_opinions(options):
            return super().summarize(items, options, analyzer)
        self.validate_option_values(options)
        return [
            summarize_ranking(item, self.rank_quotes(item.texts) if item.reviews else (), options, self.word_budget)
            for item in items
        ]

    @override
    def validate_option_values(self, options: Options) -> None:
        """Reject unit="pairs" and, with unit="reviews", every option that needs opinions."""
        if options.unit == "pairs":
            raise ConsensumError(f"method={self.name!r} requires unit='sentences' or 'reviews', got unit='pairs'.")
        if options.unit == "reviews":
            options.reject_unsupported(WHOLE_REVIEW_OPTIONS, f"The method {self.name} with --unit reviews")
        super().validate_option_values(options)

    @override
    def uses_opinions(self, options: Options) -> bool:
        """Return True unless `options.unit` is "reviews"."""
        return options.unit != "reviews"

    @abstractmethod
    def rank_quotes(self, review_texts: list[str]) -> Iterable[Quote]:
        """Return quotes from the non-empty list `review_texts`, best first."""


class TextRank(GraphBaseline):
    """TextRank (Mihalcea and Tarau): PageRank over the word overlap of sentences."""

    name = "textrank"


class Lsa(GraphBaseline):
    """Latent semantic analysis (Steinberger and Ježek): a singular value decomposition of the term matrix."""

    name = "lsa"


class LexRank(WholeReviewBaseline, GraphBaseline):
    """LexRank (Erkan and Radev): eigenvector centrality over the TF-IDF cosine similarity of texts."""

    name = "lexrank"

    @override
    def rank_quotes(self, review_texts: list[str]) -> Iterable[Quote]:
        """Return up to `MAX_GRAPH_TEXTS` evenly spaced reviews, by descending centrality."""
        stride = math.ceil(len(review_texts) / MAX_GRAPH_TEXTS)
        sample = review_texts[::stride]
        return quote_reviews(sample[index] for index in rank_sentences(sample, self.name))


class Opinosis(WholeReviewBaseline):
    """Opinosis (Ganesan, Zhai and Han): phrases that many texts share, each with one such text as evidence."""

    name = "opinosis"

    @override
    def rank_units(self, analysis: Analysis, options: Options, units: list[Unit]) -> Iterable[Unit]:
        """Return the source unit of each phrase, with the phrase as its display text."""
        phrases = generate_phrases([unit.quote for unit in units])
        return (replace(units[phrase.source_index], display_text=phrase.text) for phrase in phrases)

    @override
    def rank_quotes(self, review_texts: list[str]) -> Iterable[Quote]:
        """Return the phrases of the word graph of all reviews, best first."""
        return (Quote(phrase.text, review_texts[phrase.source_index]) for phrase in generate_phrases(review_texts))


def _list_unit_pairs(units: list[Unit], root: int) -> list[list[Pair]]:
    return [_list_polar_pairs(unit.opinions, root) for unit in units]


def _list_item_pairs(analysis: Analysis) -> list[Pair]:
    return _list_polar_pairs([*sentence.opinions for sentence in analysis.sentences], analysis.root)


def _list_polar_pairs(opinions: Iterable[Opinion], root: int) -> list[Pair]:
    """Return the (concept, sentiment) of each opinion that is neither neutral nor on `root`."""
    return [
        (opinion.concept, opinion.sentiment)
        for opinion in opinions
        if opinion.concept != root and classify_polarity(opinion.sentiment) != 0
    ]

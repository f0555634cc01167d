"""Parameters of opinion extraction and of the trained sentiment estimators."""

from dataclasses import dataclass, field
from typing import Literal

from consensum.config import Count


@dataclass(frozen=True, kw_only=True)
class Doc2VecParameters:
    """The size of a paragraph vector."""

    dimensions: Count = 128


@dataclass(frozen=True, kw_only=True)
class OpinionsParameters:
    """Opinion extraction in the pipeline."""

    extractor: Literal["default", "double-propagation"] = "default"
    sentiment: Literal["default", "accurate", "multilingual", "doc2vec", "tuned"] = "default"
    tune_on_ratings: bool = False
    max_reviews: Count = 15000


@dataclass(frozen=True, kw_only=True)
class Doc2VecConfig:
    """The parameter sections of the doc2vec estimator."""

    doc2vec: Doc2VecParameters = field(default_factory=Doc2VecParameters)


@dataclass(frozen=True, kw_only=True)
class TunedProbeConfig:
    """The parameter sections of the tuned sentiment estimator."""

    opinions: OpinionsParameters = field(default_factory=OpinionsParameters)

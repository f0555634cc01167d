"""Parameters of Condense-Abstract and its components."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Gt, Le, MultipleOf

from consensum.config import Count, NonNegative, NonNegativeCount, Positive, Rate
from consensum.summarizers.config import ExtractsParameters
from consensum.training.config import TrainingConfig


@dataclass(frozen=True, kw_only=True)
class VocabularyParameters:
    """The vocabulary and its GloVe vectors."""

    size: Count = 30000
    summary_min_count: Count = 4
    dimensions: Count = 128
    window: Count = 10
    epochs: Count = 10


@dataclass(frozen=True, kw_only=True)
class CondenseParameters(TrainingConfig):
    """Pretraining of CONDENSE."""

    hidden: Annotated[int, Gt(0), MultipleOf(2)] = 256
    softmax: Literal["adaptive", "full"] = "adaptive"
    max_tokens: Count = 60
    checks_per_epoch: Count = 10
    batch_size: Count = 64
    learning_rate: Positive = 0.003
    dropout: Rate = 0.2


@dataclass(frozen=True, kw_only=True)
class AbstractParameters(TrainingConfig):
    """Training of ABSTRACT and of the sequence-to-sequence baselines."""

    hinge_weight: NonNegative = 1.0
    pooling: Literal["attentive", "mean"] = "attentive"
    copy: bool = True
    word_counts: bool = True
    tune_embeddings: bool = False
    epochs: Count = 8
    patience: Count = 2
    dropout: Rate = 0.5


@dataclass(frozen=True, kw_only=True)
class DecodingParameters:
    """Beam search. Lengths are in tokens."""

    beam_size: Count = 5
    min_length: NonNegativeCount = 12
    max_length: Count = 40
    length_penalty: NonNegative = 1.0
    block_ngrams: NonNegativeCount = 2


@dataclass(frozen=True, kw_only=True)
class BackgroundParameters:
    """The number of training reviews from which a focus selects its background."""

    pool: Count = 15000


@dataclass(frozen=True, kw_only=True)
class FocusParameters:
    """Zero-shot customization."""

    background_reviews: Count = 1000
    share: Annotated[float, Gt(0), Le(1)] = 0.2


@dataclass(frozen=True, kw_only=True)
class WordVectorsConfig:
    """The parameter sections of the `vocabulary` component."""

    vocabulary: VocabularyParameters = field(default_factory=VocabularyParameters)


@dataclass(frozen=True, kw_only=True)
class CondenseConfig(WordVectorsConfig):
    """The parameter sections of CONDENSE."""

    condense: CondenseParameters = field(default_factory=CondenseParameters)


@dataclass(frozen=True, kw_only=True)
class BackgroundConfig:
    """The parameter sections of the background pool."""

    background: BackgroundParameters = field(default_factory=BackgroundParameters)


@dataclass(frozen=True, kw_only=True)
class AbstractConfig(CondenseConfig):
    """The parameter sections of every system that uses the ABSTRACT decoder."""

    abstract: AbstractParameters = field(default_factory=AbstractParameters)
    extracts: ExtractsParameters = field(default_factory=ExtractsParameters)
    decoding: DecodingParameters = field(default_factory=DecodingParameters, metadata={"inference": True})
    focus: FocusParameters = field(default_factory=FocusParameters, metadata={"inference": True})

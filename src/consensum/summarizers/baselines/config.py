"""Parameters of the trained baselines."""

from dataclasses import dataclass, field

from consensum.config import Count, NonNegative, Positive, Rate
from consensum.summarizers.config import ExtractsParameters
from consensum.training.config import TrainingConfig


@dataclass(frozen=True, kw_only=True)
class RegressParameters:
    """The ridge penalty."""

    penalty: Positive = 1.0


@dataclass(frozen=True, kw_only=True)
class SubmodularParameters:
    """Subgradient descent on the structured hinge loss."""

    epochs: Count = 3
    penalty: NonNegative = 0.01


@dataclass(frozen=True, kw_only=True)
class SummaRuNNerParameters(TrainingConfig):
    """Training of SummaRuNNer's classifiers."""

    epochs: Count = 4
    patience: Count = 1
    batch_size: Count = 64
    learning_rate: Positive = 0.002
    dropout: Rate = 0.3


@dataclass(frozen=True, kw_only=True)
class RegressConfig:
    """The parameter sections of the ridge extractor."""

    regress: RegressParameters = field(default_factory=RegressParameters)
    extracts: ExtractsParameters = field(default_factory=ExtractsParameters)


@dataclass(frozen=True, kw_only=True)
class SubmodularConfig:
    """The parameter sections of the submodular summarizer."""

    submodular: SubmodularParameters = field(default_factory=SubmodularParameters)
    extracts: ExtractsParameters = field(default_factory=ExtractsParameters)


@dataclass(frozen=True, kw_only=True)
class SummaRuNNerConfig:
    """The parameter sections of SummaRuNNer."""

    summarunner: SummaRuNNerParameters = field(default_factory=SummaRuNNerParameters)
    extracts: ExtractsParameters = field(default_factory=ExtractsParameters)

"""Parameters of the consensus writer."""

from dataclasses import dataclass, field
from typing import Annotated

from annotated_types import Ge, Lt

from consensum.config import Count, NonNegative, NonNegativeCount, Positive, Rate
from consensum.training.config import TrainingConfig


@dataclass(frozen=True, kw_only=True)
class WriterParameters(TrainingConfig):
    """Fine-tuning of the backbone."""

    backbone: str = "facebook/bart-base"
    brief_tokens: Annotated[int, Ge(32), Lt(1024)] = 192
    frozen_layers: NonNegativeCount = 3
    max_examples: Count = 4000
    checks_per_epoch: Count = 4
    learning_rate: Positive = 0.0001
    dropout: Rate = 0.1
    max_norm: Positive | None = None


@dataclass(frozen=True, kw_only=True)
class DraftingParameters:
    """Generation and verification of candidate texts."""

    beams: Count = 12
    noise: NonNegative = 0.7
    keyword_bonus: NonNegative = 2.8
    checked: Count = 8
    entailment: Rate = 0.25


@dataclass(frozen=True, kw_only=True)
class WriterConfig:
    """The parameter sections of the consensus writer."""

    writer: WriterParameters = field(default_factory=WriterParameters)
    drafting: DraftingParameters = field(default_factory=DraftingParameters, metadata={"inference": True})

"""The trained parts of the consensus writer, and their stored form."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer
from transformers.initialization import no_init_weights

from consensum.summarizers.writer.backbone import Backbone
from consensum.summarizers.writer.features import StemCounts
from consensum.summarizers.writer.salience import SalienceModel, SalienceNetwork
from consensum.training.artifact import Arrays, ModelArtifact
from consensum.training.devices import has_bfloat16

KIND = "writer"
# The stored key of each field of `SalienceNetwork`.
_NETWORK_KEYS = {
    "feature_mean": "words.centre",
    "feature_std": "words.spread",
    "hidden_weight": "words.first",
    "output_weight": "words.second",
    "hidden_bias": "words.first_bias",
    "output_bias": "words.second_bias",
}


@dataclass(frozen=True, kw_only=True)
class SummaryStyle:
    """Properties of the training summaries that generation reproduces."""

    single_pass: bool  # a summary is generated in one search; otherwise one sentence at a time
    mean_word_count: int
    review_sentiment_quantiles: list[float]
    summary_sentiment_quantiles: list[float]

    def calibrate_sentiment(self, review_sentiment: float) -> float:
        """Return the summary sentiment at the same quantile as the mean `review_sentiment`."""
        return float(np.interp(review_sentiment, self.review_sentiment_quantiles, self.summary_sentiment_quantiles))


@dataclass(frozen=True, kw_only=True)
class WriterModel:
    """Everything that training produces."""

    backbone: Backbone
    target_token_ids: list[int]  # every token of the training targets
    salience_model: SalienceModel
    style: SummaryStyle

    def to_artifact(self, backbone_name: str) -> ModelArtifact:
        """Return the stored form, with the backbone in float16. `backbone_name` replaces its local path."""
        model = self.backbone.model
        config = {
            "backbone": model.config.to_dict() | {"_name_or_path": backbone_name},
            "tokenizer": self.backbone.tokenizer.to_str(),
            "brief_tokens": self.backbone.max_prompt_tokens,
            "vocabulary": self.target_token_ids,
            "words": {
                "table": {stem: _export_counts(counts) for stem, counts in self.salience_model.stem_counts.items()},
                "items": self.salience_model.example_count,
            },
            "style": {
                "whole": self.style.single_pass,
                "length": self.style.mean_word_count,
                "scale": [self.style.review_sentiment_quantiles, self.style.summary_sentiment_quantiles],
            },
        }
        arrays = {name: weight.detach().half().cpu().numpy() for name, weight in model.named_parameters()}
        arrays |= {key: getattr(self.salience_model.network, name) for name, key in _NETWORK_KEYS.items()}
        return ModelArtifact(KIND, config, arrays)

    @classmethod
    def from_artifact(cls, artifact: ModelArtifact, device: torch.device) -> WriterModel:
        """Return the stored model on `device`, with the backbone in bfloat16 if the device supports it."""
        config = artifact.config
        review_quantiles, summary_quantiles = config["style"]["scale"]
        return cls(
            backbone=Backbone(
                model=_restore_bart(config["backbone"], artifact.arrays, device),
                tokenizer=Tokenizer.from_str(config["tokenizer"]),
                max_prompt_tokens=config["brief_tokens"],
            ),
            target_token_ids=config["vocabulary"],
            salience_model=SalienceModel(
                stem_counts={stem: _restore_counts(row) for stem, row in config["words"]["table"].items()},
                example_count=config["words"]["items"],
                network=SalienceNetwork(**{name: artifact.arrays[key] for name, key in _NETWORK_KEYS.items()}),
            ),
            style=SummaryStyle(
                single_pass=config["style"]["whole"],
                mean_word_count=config["style"]["length"],
                review_sentiment_quantiles=review_quantiles,
                summary_sentiment_quantiles=summary_quantiles,
            ),
        )


def _export_counts(counts: StemCounts) -> list[float]:
    return [counts.in_reviews, counts.frequency_sum, counts.in_summary, counts.in_both]


def _restore_counts(row: list[Any]) -> StemCounts:
    in_reviews, frequency_sum, in_summary, in_both = row
    return StemCounts(in_reviews, frequency_sum, in_summary, in_both)


def _restore_bart(bart_config: dict[str, Any], arrays: Arrays, device: torch.device) -> Any:
    with no_init_weights():
        model = transformers.BartForConditionalGeneration(transformers.BartConfig(**bart_config))
    model.tie_weights()
    for name, weight in model.named_parameters():
        weight.data = torch.from_numpy(arrays[name])
    return model.to(device, torch.bfloat16 if has_bfloat16(device) else torch.float32)

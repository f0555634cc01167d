"""The loss of ABSTRACT (Eq. 22), and training on it."""

from collections.abc import Sequence

import torch
from torch import Tensor

from consensum.summarizers.condense_abstract.abstract import Abstract, AbstractModelConfig
from consensum.summarizers.condense_abstract.config import AbstractParameters
from consensum.summarizers.condense_abstract.features import Example
from consensum.summarizers.condense_abstract.fusion import compute_fusion_loss
from consensum.summarizers.condense_abstract.sources import SourceBatch
from consensum.training.checkpoints import CheckpointStore
from consensum.training.trainer import fit_model

NEGATIVE_SAMPLE_COUNT = 5


class Objective:
    """The likelihood loss and, with attentive pooling, the fusion loss scaled by `hinge_weight`."""

    def __init__(self, model: Abstract, train_examples: Sequence[Example], hinge_weight: float) -> None:
        self.model = model
        self.hinge_weight = hinge_weight if model.pooling is not None else 0.0
        if self.hinge_weight:
            self.train_encodings = self._stack_summary_encodings(train_examples)
            self.train_item_indices = _stack_item_indices(train_examples)

    def __call__(self, examples: Sequence[Example]) -> tuple[dict[str, Tensor], int]:
        """Return the summed losses of `examples` by name, and their number of target tokens."""
        memory = self.model.encode_sources(SourceBatch([example.source for example in examples], self.model.device))
        losses = {"loss": self.model.compute_likelihood_loss(memory, [example.target for example in examples])}
        if self.hinge_weight and memory.fused_encoding is not None:
            negatives = self._sample_negatives(examples)
            positives = self._stack_summary_encodings(examples)
            losses["fusion_loss"] = self.hinge_weight * compute_fusion_loss(memory.fused_encoding, positives, negatives)
        return losses, sum(len(example.target.extended_ids) for example in examples)

    def _sample_negatives(self, examples: Sequence[Example]) -> Tensor:
        """Return, for each example, the encodings of random summaries of other training items."""
        is_other_item = self.train_item_indices != _stack_item_indices(examples)[:, None]
        return self.train_encodings[torch.multinomial(is_other_item.float(), NEGATIVE_SAMPLE_COUNT, replacement=True)]

    def _stack_summary_encodings(self, examples: Sequence[Example]) -> Tensor:
        encodings = [example.summary_encoding for example in examples if example.summary_encoding is not None]
        return torch.stack(encodings).to(self.model.device)


def train_abstract(
    config: AbstractModelConfig,
    embeddings: Tensor,
    train_examples: Sequence[Example],
    dev_examples: Sequence[Example],
    parameters: AbstractParameters,
    seed: int,
    checkpoints: CheckpointStore,
) -> Abstract:
    """Return a network that starts from the word `embeddings` and is trained on their device."""
    torch.manual_seed(seed)
    model = Abstract(config, parameters.dropout).to(embeddings.device)
    model.embedding.load_state_dict({"weight": embeddings})
    model.embedding.requires_grad_(parameters.tune_embeddings)
    objective = Objective(model, train_examples, parameters.hinge_weight)
    fit_model(model, objective, train_examples, dev_examples, count_source_tokens, parameters, seed, checkpoints)
    return model


def count_source_tokens(example: Example) -> int:
    """Return the length by which examples are batched."""
    return len(example.source.tokens)


def _stack_item_indices(examples: Sequence[Example]) -> Tensor:
    return torch.tensor([example.train_item_index for example in examples])

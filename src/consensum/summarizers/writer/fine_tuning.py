"""Fine-tuning of the backbone on pairs of a prompt and a target text."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from consensum.summarizers.writer.backbone import Backbone
from consensum.summarizers.writer.config import WriterParameters
from consensum.summarizers.writer.training_data import TrainingPair
from consensum.training.checkpoints import CheckpointStore
from consensum.training.devices import has_bfloat16
from consensum.training.tensors import make_length_mask, pad_sequences
from consensum.training.trainer import fit_model

WARMUP_FRACTION = 0.05


class _EncodedPair(NamedTuple):
    prompt_ids: list[int]
    target_ids: list[int]


def fine_tune_backbone(
    backbone: Backbone,
    train_pairs: Sequence[TrainingPair],
    dev_pairs: Sequence[TrainingPair],
    parameters: WriterParameters,
    seed: int,
    checkpoints: CheckpointStore,
) -> None:
    """Train `backbone.model` in place with teacher forcing."""
    model = backbone.model
    _freeze_lower_layers(model, parameters.frozen_layers)
    use_bfloat16 = parameters.precision == "auto" and has_bfloat16(model.device)
    fit_model(
        model,
        compute_loss=partial(_compute_loss, model, model.device, use_bfloat16),
        train_examples=_encode_pairs(backbone, train_pairs),
        dev_examples=_encode_pairs(backbone, dev_pairs),
        get_length=lambda pair: len(pair.target_ids),
        config=parameters,
        seed=seed,
        checkpoints=checkpoints,
        lr_schedule=_compute_lr_multiplier,
    )


def _freeze_lower_layers(model: Any, layer_count: int) -> None:
    """Freeze the embeddings and the first `layer_count` layers of the encoder."""
    encoder = model.get_encoder()
    for module in (model.get_input_embeddings(), encoder.embed_positions, encoder.layernorm_embedding):
        module.requires_grad_(False)
    encoder.layers[:layer_count].requires_grad_(False)


def _encode_pairs(backbone: Backbone, pairs: Sequence[TrainingPair]) -> list[_EncodedPair]:
    return [_EncodedPair(backbone.encode_prompt(pair.prompt), backbone.encode_target(pair.target)) for pair in pairs]


def _compute_loss(
    model: Any, device: torch.device, use_bfloat16: bool, batch: Sequence[_EncodedPair]
) -> tuple[dict[str, Tensor], int]:
    """Return the cross-entropy summed over the target tokens, and their count."""
    prompts, prompt_lengths = pad_sequences([pair.prompt_ids for pair in batch], device)
    targets, target_lengths = pad_sequences([pair.target_ids for pair in batch], device)
    prompt_mask = make_length_mask(prompt_lengths, prompts.shape[1])
    label_mask = make_length_mask(target_lengths - 1, targets.shape[1] - 1)
    with torch.autocast(device.type, torch.bfloat16, enabled=use_bfloat16):
        hidden_states = model.model(prompts, prompt_mask, targets[:, :-1], use_cache=False).last_hidden_state
        logits = model.lm_head(hidden_states[label_mask])
    labels = targets[:, 1:][label_mask]
    return {"loss": torch.nn.functional.cross_entropy(logits.float(), labels, reduction="sum")}, len(logits)


def _compute_lr_multiplier(progress: float) -> float:
    """Return a linear warmup followed by a linear decay. The offsets keep it positive at 0 and at 1."""
    return min((progress + 1e-3) / WARMUP_FRACTION, 1.02 - progress)

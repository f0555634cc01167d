"""The sequence-to-sequence model (BART) and its tokenizer."""

from dataclasses import dataclass
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from consensum.backends.hub import download_model, silence_transformers
from consensum.errors import ConsensumError
from consensum.summarizers.writer.config import WriterParameters

MAX_TARGET_TOKENS = 64


@dataclass(frozen=True)
class Backbone:
    """A `BartForConditionalGeneration`, its tokenizer, and the length to which prompts are truncated."""

    model: Any
    tokenizer: Tokenizer
    max_prompt_tokens: int

    def encode_prompt(self, prompt: str) -> list[int]:
        """Return the token ids of an encoder input."""
        return self._encode_text(prompt, self.max_prompt_tokens)

    def encode_target(self, target: str) -> list[int]:
        """Return the token ids of a training target, after the decoder's start token."""
        return [self.model.config.decoder_start_token_id, *self._encode_text(target, MAX_TARGET_TOKENS)]

    def _encode_text(self, text: str, max_tokens: int) -> list[int]:
        self.tokenizer.encode_special_tokens = True  # a literal "</s>" in a review is encoded as plain text
        *token_ids, eos_token_id = self.tokenizer.encode(text).ids
        return [*token_ids[: max_tokens - 1], eos_token_id]


def load_pretrained_backbone(parameters: WriterParameters, device: torch.device) -> Backbone:
    """Load the model that `parameters.backbone` names, downloading it if necessary."""
    with silence_transformers():
        model_directory = download_model(parameters.backbone)
        model_type = transformers.AutoConfig.from_pretrained(model_directory).model_type
        if model_type != "bart":
            raise ConsensumError(
                f"writer.backbone must be a BART model, got {parameters.backbone!r} with model_type={model_type!r}."
            )
        model = transformers.BartForConditionalGeneration.from_pretrained(
            model_directory,
            dtype=torch.float32,
            dropout=parameters.dropout,
            attention_dropout=0.0,  # any other value disables the fused attention kernel on the CPU
            activation_dropout=0.0,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(model_directory).backend_tokenizer
    return Backbone(model.to(device), tokenizer, parameters.brief_tokens)

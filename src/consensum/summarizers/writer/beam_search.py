"""Stochastic beam search over a restricted vocabulary, with a bonus or a penalty for each token."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from consensum.summarizers.writer.backbone import MAX_TARGET_TOKENS, Backbone

MAX_LOG_PROB_GAP = 4.0  # tokens further below the most probable one are excluded, so a bonus cannot break the grammar
HYPOTHESES_PER_BEAM = 3  # the search stops at this many finished hypotheses for each beam


@dataclass(frozen=True)
class SearchVocabulary:
    """The tokens that may be generated, with the score added for a token's first use and for each repetition."""

    token_ids: Tensor
    first_use_bonuses: Tensor
    repetition_bonuses: Tensor


class Hypothesis(NamedTuple):
    """A finished text and the mean log probability of its tokens."""

    text: str
    mean_log_prob: float


class BeamSearch:
    """Generates texts with `backbone`. The constructor adds hooks after which the model can no longer be trained."""

    def __init__(self, backbone: Backbone) -> None:
        self.backbone = backbone
        # All beams attend to one prompt. Passing them as one sequence of queries avoids a copy of its keys per beam.
        for layer in backbone.model.eval().get_decoder().layers:
            layer.encoder_attn.register_forward_pre_hook(_transpose_queries)
            layer.encoder_attn.register_forward_hook(_transpose_attention_output)

    @torch.inference_mode()
    def generate_hypotheses(
        self, prompt: str, vocabulary: SearchVocabulary, beam_count: int, noise_scale: float
    ) -> list[Hypothesis]:
        """Return finished hypotheses for `prompt`. Seeded Gumbel noise, times `noise_scale`, diversifies them."""
        config = self.backbone.model.config
        decoder = _IncrementalDecoder(self.backbone, prompt, vocabulary.token_ids)
        generator = torch.Generator().manual_seed(0)
        decoder.predict_next(torch.tensor([[config.decoder_start_token_id]]))
        sequences = torch.tensor([[config.bos_token_id]])
        token_bonuses = vocabulary.first_use_bonuses[None]  # [beam, vocabulary]
        total_log_probs = torch.zeros(1)
        total_bonuses = torch.zeros(1)
        hypotheses: list[Hypothesis] = []
        for length in range(1, MAX_TARGET_TOKENS):
            log_probs = decoder.predict_next(sequences[:, -1:])
            log_probs[log_probs < log_probs.amax(-1, keepdim=True) - MAX_LOG_PROB_GAP] = -torch.inf
            # An extension is a beam and a token. `token_indices` index `vocabulary`.
            beam_indices, token_indices = log_probs.isfinite().nonzero(as_tuple=True)
            total_log_probs = total_log_probs[beam_indices] + log_probs[beam_indices, token_indices]
            total_bonuses = total_bonuses[beam_indices] + token_bonuses[beam_indices, token_indices]
            top_extensions = _sample_top_k(total_log_probs + total_bonuses, 2 * beam_count, noise_scale, generator)

            is_finished = vocabulary.token_ids[token_indices[top_extensions]] == config.eos_token_id
            finished = top_extensions[is_finished]
            hypotheses += self._decode_hypotheses(sequences[beam_indices[finished]], total_log_probs[finished] / length)
            active = top_extensions[~is_finished][:beam_count]
            if len(active) == 0 or len(hypotheses) >= HYPOTHESES_PER_BEAM * beam_count:
                break

            beam_indices = beam_indices[active]
            token_indices = token_indices[active, None]
            total_log_probs = total_log_probs[active]
            total_bonuses = total_bonuses[active]
            sequences = torch.cat([sequences[beam_indices], vocabulary.token_ids[token_indices]], 1)
            token_bonuses = token_bonuses[beam_indices]
            token_bonuses.scatter_(1, token_indices, vocabulary.repetition_bonuses[token_indices])
            decoder.reorder_cache(beam_indices)
        return hypotheses

    def _decode_hypotheses(self, sequences: Tensor, mean_log_probs: Tensor) -> list[Hypothesis]:
        return [
            Hypothesis(self.backbone.tokenizer.decode(token_ids).strip(), mean_log_prob)
            for token_ids, mean_log_prob in zip(sequences.tolist(), mean_log_probs.tolist(), strict=True)
        ]


class _IncrementalDecoder:
    """The decoder for one prompt, with its key-value cache and an output layer restricted to `token_ids`."""

    def __init__(self, backbone: Backbone, prompt: str, token_ids: Tensor) -> None:
        model = backbone.model
        self._device = model.device
        self._decoder = model.get_decoder()
        prompt_ids = torch.tensor([backbone.encode_prompt(prompt)], device=self._device)
        self._encoder_states = model.get_encoder()(prompt_ids).last_hidden_state
        self._output_weights = model.lm_head.weight[token_ids.to(self._device)]
        self._cache: Any = None

    def predict_next(self, last_token_ids: Tensor) -> Tensor:
        """Append one token to each beam, and return the log probabilities [beam, vocabulary] of the next."""
        output = self._decoder(
            input_ids=last_token_ids.to(self._device),
            encoder_hidden_states=self._encoder_states,
            cache=self._cache,
            use_cache=True,
        )
        self._cache = output.cache
        logits = output.last_hidden_state[:, -1] @ self._output_weights.T
        return logits.float().cpu().log_softmax(-1)

    def reorder_cache(self, beam_indices: Tensor) -> None:
        """Keep the cached states of `beam_indices`, in that order."""
        self._cache.self_attention_cache.reorder_cache(beam_indices.to(self._device))


def _sample_top_k(scores: Tensor, k: int, noise_scale: float, generator: torch.Generator) -> Tensor:
    """Return the indices of up to `k` highest `scores` after adding Gumbel noise."""
    negative_gumbel_noise = torch.empty(len(scores)).exponential_(generator=generator).log()
    perturbed_scores = scores - noise_scale * negative_gumbel_noise
    return perturbed_scores.topk(min(k, len(scores))).indices


def _transpose_queries(_module: Any, inputs: tuple[Tensor, ...]) -> tuple[Tensor]:
    return (inputs[0].transpose(0, 1),)


def _transpose_attention_output(_module: Any, _inputs: Any, outputs: tuple[Tensor, ...]) -> tuple[Tensor, None]:
    return outputs[0].transpose(0, 1), None

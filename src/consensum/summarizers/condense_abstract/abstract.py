"""The ABSTRACT network: a decoder with attention and copy, over condensed reviews, extracts or both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from consensum.summarizers.condense_abstract.attention import AttentionKeys
from consensum.summarizers.condense_abstract.encoder import Encoder, create_lstm
from consensum.summarizers.condense_abstract.fusion import AttentivePooling, compute_mean_encoding
from consensum.summarizers.condense_abstract.sources import SourceBatch, Target
from consensum.summarizers.condense_abstract.vocabulary import PAD
from consensum.training.tensors import make_length_mask, pad_sequences

LOG_EPSILON = 1e-12

type LstmStates = list[tuple[Tensor, Tensor]]  # (h, c) [1, B, D] of each decoder LSTM


@dataclass(frozen=True, kw_only=True)
class AbstractModelConfig:
    """The sizes of the network, and the parts that make it one of the paper's systems."""

    vocabulary_size: int
    generated_size: int
    embedding_size: int
    hidden_size: int
    uses_condense: bool  # reads all reviews through CONDENSE
    uses_extracts: bool  # reads a few extracted reviews
    uses_copy: bool
    uses_attentive_pooling: bool
    uses_word_counts: bool  # not in the paper: a word's encoding includes its frequency in the reviews

    @classmethod
    def from_stored(cls, shape: Mapping[str, Any]) -> AbstractModelConfig:
        """Return the config that a stored model holds under the key "shape"."""
        return cls(
            vocabulary_size=shape["words"],
            generated_size=shape["generated"],
            embedding_size=shape["dimensions"],
            hidden_size=shape["hidden"],
            uses_condense=shape["condensed"],
            uses_extracts=shape["extracts"],
            uses_copy=shape["copy"],
            uses_attentive_pooling=shape["attentive"],
            uses_word_counts=shape["counted"],
        )

    def to_stored(self) -> dict[str, Any]:
        """Return the value that a stored model holds under the key "shape"."""
        return {
            "words": self.vocabulary_size,
            "generated": self.generated_size,
            "dimensions": self.embedding_size,
            "hidden": self.hidden_size,
            "condensed": self.uses_condense,
            "extracts": self.uses_extracts,
            "copy": self.uses_copy,
            "attentive": self.uses_attentive_pooling,
            "counted": self.uses_word_counts,
        }


@dataclass(frozen=True, kw_only=True)
class Memory:
    """The encoded sources that the decoder starts from and attends to."""

    values: Tensor  # [B, V, D]
    keys: AttentionKeys
    extended_ids: Tensor  # [B, V]
    initial_states: LstmStates
    fused_encoding: Tensor | None  # d', [B, D]


class DecoderOutput(NamedTuple):
    """The result of running the decoder LSTMs over T steps."""

    embedded: Tensor  # y, [B, T, E]
    states: Tensor  # s, or [s; r] with two LSTMs
    final_states: LstmStates


class Abstract(nn.Module):
    """ABSTRACT, with one decoder LSTM for each input. Layer names follow the paper and are stored keys."""

    def __init__(self, config: AbstractModelConfig, dropout: float = 0.0) -> None:
        super().__init__()
        self.config = config
        hidden_size = config.hidden_size
        decoder_count = [config.uses_condense, config.uses_extracts].count(True)
        feature_size = (decoder_count + 1) * hidden_size  # of [s; c]
        has_pooling = config.uses_condense and config.uses_attentive_pooling
        has_word_counts = config.uses_condense and config.uses_word_counts
        self.embedding = nn.Embedding(config.vocabulary_size, config.embedding_size)
        self.dropout = nn.Dropout(dropout)
        self.pooling = AttentivePooling(hidden_size) if has_pooling else None
        self.w_n = nn.Parameter(torch.randn(hidden_size) / 10) if has_word_counts else None
        self.encoder = Encoder(config.embedding_size, hidden_size) if config.uses_extracts else None
        self.decoders = nn.ModuleList(create_lstm(config.embedding_size, hidden_size) for _ in range(decoder_count))
        self.w_h = nn.Linear(hidden_size, hidden_size, bias=False)
        self.w_s = nn.Linear(decoder_count * hidden_size, hidden_size)
        self.v = nn.Parameter(torch.randn(hidden_size) / hidden_size**0.5)
        self.w_g = nn.Linear(feature_size, config.generated_size)
        self.gate = nn.Linear(feature_size + config.embedding_size, 1, bias=False) if config.uses_copy else None

    @property
    def device(self) -> torch.device:
        """The device that holds the weights."""
        return self.v.device

    def fuse_reviews(self, review_encodings: Tensor, review_counts: Tensor, query: Tensor | None = None) -> Tensor:
        """Return d' [B, D] (Eq. 10). A `query` [D] replaces the mean encoding, which customizes the summary."""
        mask = make_length_mask(review_counts, review_encodings.shape[1])
        mean_encoding = compute_mean_encoding(review_encodings, mask)
        if self.pooling is None:
            return mean_encoding
        queries = mean_encoding if query is None else query.expand_as(mean_encoding)
        return self.pooling(review_encodings, mask, queries)

    def encode_sources(self, batch: SourceBatch, query: Tensor | None = None) -> Memory:
        """Return the decoder's memory. It attends to the condensed words if there are any, or else to the extracts."""
        initial_encodings = []
        values = batch.word_encodings
        fused_encoding = None
        if batch.review_encodings is not None:
            fused_encoding = self.fuse_reviews(batch.review_encodings, batch.review_counts, query)
            initial_encodings.append(fused_encoding)
        if self.w_n is not None and values is not None and batch.word_frequencies is not None:
            values = torch.addcmul(values, batch.word_frequencies[..., None] - 1, self.w_n)
        if self.encoder is not None and batch.extracts is not None:
            embedded = self.dropout(self.embedding(batch.extracts.ids))
            token_encodings, extract_encoding = self.encoder(embedded, batch.extracts.lengths)
            initial_encodings.append(extract_encoding)
            if values is None:
                values = token_encodings
        assert values is not None
        initial_states = [(encoding[None].contiguous(), encoding[None].contiguous()) for encoding in initial_encodings]
        return Memory(
            values=values,
            keys=AttentionKeys(self.w_h(values), batch.lengths),
            extended_ids=batch.extended_ids,
            initial_states=initial_states,
            fused_encoding=fused_encoding,
        )

    def run_decoders(self, input_ids: Tensor, lstm_states: LstmStates) -> DecoderOutput:
        """Advance each decoder LSTM from `lstm_states` over `input_ids` [B, T] (Eq. 12)."""
        embedded = self.dropout(self.embedding(input_ids))
        outputs = []
        final_states = []
        for decoder, lstm_state in zip(self.decoders, lstm_states, strict=True):
            output, final_state = decoder(embedded, lstm_state)
            outputs.append(output)
            final_states.append(final_state)
        return DecoderOutput(embedded, torch.cat(outputs, -1), final_states)

    def compute_distribution(self, memory: Memory, embedded: Tensor, states: Tensor) -> Tensor:
        """Return the probability of each extended id, [B, T, generated_size + V] (Eq. 16 to 19)."""
        attention, features = self._compute_attention(memory, states)
        gate = self._compute_generation_gate(features, embedded)
        probabilities = functional.pad(gate * self.w_g(features).softmax(-1), (0, attention.shape[-1]))
        extended_ids = memory.extended_ids[:, None].expand_as(attention)
        return probabilities.scatter_add_(-1, extended_ids, (1 - gate) * attention)

    def compute_likelihood_loss(self, memory: Memory, targets: Sequence[Target]) -> Tensor:
        """Return the summed negative log-likelihood (Eq. 20). Only the target word's probability is computed."""
        input_ids, lengths = pad_sequences([target.input_ids for target in targets], self.device)
        padded_target_ids, _ = pad_sequences([target.extended_ids for target in targets], self.device)
        mask = make_length_mask(lengths, input_ids.shape[1])
        embedded, states, _ = self.run_decoders(input_ids, memory.initial_states)
        attention, padded_features = self._compute_attention(memory, states)

        is_target_word = memory.extended_ids[:, None] == padded_target_ids[..., None]
        copy_probabilities = (attention * is_target_word).sum(-1)[mask]
        features = padded_features[mask]
        target_ids = padded_target_ids[mask]
        is_copy_only = target_ids >= self.config.generated_size
        generated_ids = target_ids.masked_fill(is_copy_only, PAD)
        log_probabilities = -functional.cross_entropy(self.w_g(features), generated_ids, reduction="none")
        generation_probabilities = log_probabilities.exp().masked_fill(is_copy_only, 0)

        gate = self._compute_generation_gate(features, embedded[mask])[:, 0]
        probabilities = gate * generation_probabilities + (1 - gate) * copy_probabilities
        return -(probabilities + LOG_EPSILON).log().sum()

    def _compute_attention(self, memory: Memory, states: Tensor) -> tuple[Tensor, Tensor]:
        """Return the attention weights a [B, T, V] and the features [s; c] (Eq. 13 to 15)."""
        attention = memory.keys.compute_scores(self.w_s(states), self.v).softmax(-1)
        return attention, self.dropout(torch.cat([states, attention @ memory.values], -1))

    def _compute_generation_gate(self, features: Tensor, embedded: Tensor) -> Tensor:
        """Return the probability [..., 1] of generating instead of copying (Eq. 17)."""
        if self.gate is None:
            return torch.ones_like(features[..., :1])
        return self.gate(torch.cat([features, embedded], -1)).sigmoid()

"""The networks of CONDENSE: a review encoder, and the autoencoder in which it is pretrained."""

from collections.abc import Sequence

from torch import Tensor, nn
from torch.nn import functional

from consensum.summarizers.condense_abstract.config import CondenseParameters
from consensum.summarizers.condense_abstract.encoder import Encoder, create_lstm
from consensum.summarizers.condense_abstract.vocabulary import END, START
from consensum.training.tensors import make_length_mask, pad_sequences

ADAPTIVE_SOFTMAX_CUTOFFS = (500, 4000)


class ReviewEncoder(nn.Module):
    """The half of the autoencoder that is kept after pretraining. Its attribute names are stored keys."""

    def __init__(self, vocabulary_size: int, embedding_size: int, hidden_size: int) -> None:
        super().__init__()
        self.hidden_size = hidden_size
        self.embedding = nn.Embedding(vocabulary_size, embedding_size)
        self.encoder = Encoder(embedding_size, hidden_size)

    def forward(self, ids: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Return the token encodings h [B, T, D] and the review encodings d [B, D] of `ids` [B, T]."""
        return self.encoder(self.embedding(ids), lengths)


class Autoencoder(nn.Module):
    """Reconstructs a review from its encoding d (Eq. 5 to 7)."""

    def __init__(self, review_encoder: ReviewEncoder, parameters: CondenseParameters, word_counts: Tensor) -> None:
        super().__init__()
        embedding = review_encoder.embedding
        self.review_encoder = review_encoder
        self.dropout = nn.Dropout(parameters.dropout)
        self.decoder = create_lstm(embedding.embedding_dim, review_encoder.hidden_size)
        self.output = _create_output_layer(review_encoder.hidden_size, embedding.num_embeddings, parameters.softmax)
        # The adaptive softmax requires classes in order of decreasing frequency.
        self.frequency_rank = nn.Buffer(word_counts.argsort(descending=True, stable=True).argsort(), persistent=False)

    def forward(self, texts: Sequence[list[int]]) -> tuple[Tensor, int]:
        """Return the summed reconstruction loss (Eq. 7) and the number of predicted tokens."""
        embedding = self.review_encoder.embedding
        ids, lengths = pad_sequences([[START, *text, END] for text in texts], embedding.weight.device)
        embedded = self.dropout(embedding(ids[:, :-1]))
        _, encodings = self.review_encoder.encoder(embedded[:, 1:], lengths - 2)  # without START and END
        padded_states, _ = self.decoder(embedded, (encodings[None], encodings[None]))
        mask = make_length_mask(lengths - 1, padded_states.shape[1])
        states = padded_states[mask]
        targets = self.frequency_rank[ids[:, 1:][mask]]
        if isinstance(self.output, nn.Linear):
            return functional.cross_entropy(self.output(states), targets, reduction="sum"), len(targets)
        return -self.output(states, targets).output.sum(), len(targets)


def _create_output_layer(hidden_size: int, vocabulary_size: int, softmax: str) -> nn.Module:
    cutoffs = [cutoff for cutoff in ADAPTIVE_SOFTMAX_CUTOFFS if cutoff < vocabulary_size - 1]
    if softmax == "adaptive" and cutoffs:
        return nn.AdaptiveLogSoftmaxWithLoss(hidden_size, vocabulary_size, cutoffs, div_value=2.0)
    return nn.Linear(hidden_size, vocabulary_size)

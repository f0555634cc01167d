"""Multi-source fusion: one encoding d' from the encodings of all reviews."""

import torch
from torch import Tensor, nn

from consensum.training.optimizer import FactoredLinear


class AttentivePooling(nn.Module):
    """Weights the reviews separately in each dimension, by their match with a query (Eq. 8 to 10)."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        # Row (a, j) holds W_p[a, j, :]. It starts as the dot product of review and query for every dimension j,
        # so that reviews similar to the query get the largest weights. Customization relies on that.
        self.weight = nn.Parameter(torch.eye(hidden_size).repeat_interleave(hidden_size, 0))

    def forward(self, encodings: Tensor, mask: Tensor, query: Tensor) -> Tensor:
        """Return d' [B, D] from the review `encodings` d [B, N, D], their `mask` [B, N] and the `query` [B, D]."""
        batch_size, _, hidden_size = encodings.shape
        apply_linear = FactoredLinear.apply if query.is_cpu else nn.functional.linear
        query_matrices = apply_linear(query, self.weight).view(batch_size, hidden_size, hidden_size)
        scores = (encodings @ query_matrices).masked_fill(~mask[..., None], -torch.inf)
        return (scores.softmax(1) * encodings).sum(1)


def compute_mean_encoding(encodings: Tensor, mask: Tensor) -> Tensor:
    """Return the mean [B, D] of the `encodings` [B, N, D] where `mask` [B, N] is True (Eq. 8)."""
    return (encodings * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def compute_fusion_loss(fused: Tensor, positives: Tensor, negatives: Tensor) -> Tensor:
    """Return the summed hinge loss (Eq. 21) of `fused` d' [B, D], `positives` z [B, D] and `negatives` n [B, K, D]."""
    margins = 1 - (fused * positives).sum(-1, keepdim=True) + (negatives @ fused[..., None])[..., 0]
    return margins.clamp(min=0).sum()

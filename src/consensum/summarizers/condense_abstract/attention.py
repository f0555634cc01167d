"""The additive attention scores of Eq. 13, without their [B, T, V, D] intermediate on the CPU.

tanh(k + q) = 1 - 2 / (1 + exp(2k) exp(2q)), so the exponentials are computed once for each key and
each query, and the loop over their pairs only multiplies and divides.
"""

from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor

MAX_MAGNITUDE = 20.0  # keeps exp(2k) exp(2q) finite in float32


class AttentionKeys:
    """The keys W_h h' [B, V, D] of sources with `lengths` tokens, prepared once for all decoding steps."""

    def __init__(self, keys: Tensor, lengths: Tensor) -> None:
        self.keys = keys
        self.lengths = lengths
        uses_kernel = keys.device.type == "cpu" and keys.dtype == torch.float32
        self.exp_keys = _compute_exponentials(keys) if uses_kernel else None

    def compute_scores(self, queries: Tensor, v: Tensor) -> Tensor:
        """Return the scores e [B, T, V] of the `queries` W_s s + b [B, T, D]. Padding scores minus infinity."""
        if self.exp_keys is not None:
            return _AdditiveScores.apply(self.keys, queries, v, self.exp_keys, self.lengths.numpy())
        scores = torch.tanh(self.keys[:, None] + queries[:, :, None]) @ v
        is_padding = torch.arange(scores.shape[-1], device=v.device) >= self.lengths[:, None, None]
        return scores.masked_fill(is_padding, -torch.inf)


def _compute_exponentials(values: Tensor) -> Any:
    return values.detach().clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE).mul_(2).exp_().contiguous().numpy()


class _AdditiveScores(torch.autograd.Function):
    """Connects the kernels to autograd. `_keys` is an argument only so that it receives a gradient."""

    @staticmethod
    def forward(ctx: Any, _keys: Tensor, queries: Tensor, v: Tensor, exp_keys: Any, lengths: Any) -> Tensor:
        ctx.kernel_inputs = (exp_keys, _compute_exponentials(queries), v.detach().numpy(), lengths)
        return torch.from_numpy(_compute_scores(*ctx.kernel_inputs))

    @staticmethod
    def backward(ctx: Any, score_gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None, None]:
        gradients = _compute_gradients(*ctx.kernel_inputs, score_gradients.contiguous().numpy())
        key_gradients, query_gradients, v_gradients = map(torch.from_numpy, gradients)
        return key_gradients, query_gradients, v_gradients.sum(0), None, None


_compile_kernel = numba.njit(cache=True, parallel=True, error_model="numpy", fastmath={"reassoc", "contract", "arcp"})


@_compile_kernel
def _compute_scores(exp_keys: Any, exp_queries: Any, v: Any, lengths: Any) -> Any:
    one = np.float32(1)
    two = np.float32(2)
    scores = np.full((len(exp_keys), exp_queries.shape[1], exp_keys.shape[1]), -np.inf, np.float32)
    for row in numba.prange(len(exp_keys)):
        for position in range(lengths[row]):
            exp_key = exp_keys[row, position]
            for step in range(exp_queries.shape[1]):
                exp_query = exp_queries[row, step]
                score = np.float32(0)
                for j in range(len(v)):
                    score += v[j] * (one - two / (one + exp_key[j] * exp_query[j]))
                scores[row, step, position] = score
    return scores


@_compile_kernel
def _compute_gradients(exp_keys: Any, exp_queries: Any, v: Any, lengths: Any, score_gradients: Any) -> Any:
    one = np.float32(1)
    two = np.float32(2)
    key_gradients = np.zeros_like(exp_keys)
    query_gradients = np.zeros_like(exp_queries)
    v_gradients = np.zeros((len(exp_keys), len(v)), np.float32)  # one for each row, so that threads share none
    for row in numba.prange(len(exp_keys)):
        v_gradient = v_gradients[row]
        for position in range(lengths[row]):
            exp_key = exp_keys[row, position]
            key_gradient = key_gradients[row, position]
            for step in range(exp_queries.shape[1]):
                score_gradient = score_gradients[row, step, position]
                exp_query = exp_queries[row, step]
                query_gradient = query_gradients[row, step]
                if score_gradient != 0:  # it is 0 on the summary's padding
                    for j in range(len(v)):
                        tanh = one - two / (one + exp_key[j] * exp_query[j])
                        sum_gradient = score_gradient * v[j] * (one - tanh * tanh)
                        key_gradient[j] += sum_gradient
                        query_gradient[j] += sum_gradient
                        v_gradient[j] += score_gradient * tanh
    return key_gradients, query_gradients, v_gradients

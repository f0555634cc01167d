"""Adam with a max-norm constraint, and a single-pass update for the 16.8 million weights of W_p."""

import math
from typing import Any, NamedTuple

import numba
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

FACTORS_ATTRIBUTE = "gradient_factors"  # the attribute of a weight that holds its `GradientFactors`
ROW_BLOCK_COUNT = 64  # units of parallel work in the factored update


class GradientFactors(NamedTuple):
    """The gradient of a weight matrix, as the two factors of `output_gradients.T @ inputs`."""

    output_gradients: NDArray[np.float32]  # [batch, out_features]
    inputs: NDArray[np.float32]  # [batch, in_features]


class FactoredLinear(torch.autograd.Function):
    """`inputs @ weight.T` for constant inputs. `ConstrainedAdam` updates the weight from its `GradientFactors`."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor) -> Tensor:
        """Return `inputs @ weight.T`."""
        ctx.inputs = inputs
        ctx.weight = weight
        return nn.functional.linear(inputs, weight)

    @staticmethod
    def backward(ctx: Any, output_gradients: Tensor) -> tuple[None, None]:
        """Attach the factors to the weight, without computing their product."""
        factors = GradientFactors(output_gradients.contiguous().numpy(), ctx.inputs.contiguous().numpy())
        setattr(ctx.weight, FACTORS_ATTRIBUTE, factors)
        return None, None


class ConstrainedAdam(torch.optim.Adam):
    """Adam that limits the L2 norm of each unit's incoming weights to `max_norm` (Hinton et al., 2012)."""

    def __init__(self, model: nn.Module, learning_rate: float, max_norm: float | None) -> None:
        parameters = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
        super().__init__(parameters.values(), learning_rate, fused=True)
        self.max_norm = max_norm or math.inf
        self.constrained_weights = [
            parameter for name, parameter in parameters.items() if parameter.ndim == 2 and "embedding" not in name
        ]

    @torch.no_grad()
    def update(self) -> None:
        """Take one step, apply the max-norm constraint and clear the gradients."""
        self.step()
        for weight in self.constrained_weights:
            if factors := vars(weight).pop(FACTORS_ATTRIBUTE, None):
                self._update_factored_weight(weight, factors)
            elif self.max_norm < math.inf:
                row_norms = torch.linalg.vector_norm(weight, dim=1, keepdim=True)
                weight.mul_((self.max_norm / row_norms).clamp(max=1))
        self.zero_grad()

    def _update_factored_weight(self, weight: Tensor, factors: GradientFactors) -> None:
        group = self.param_groups[0]
        state = self.state[weight]
        if not state:
            state.update(step=torch.zeros(()), exp_avg=torch.zeros_like(weight), exp_avg_sq=torch.zeros_like(weight))
        state["step"] += 1
        step = state["step"].item()
        beta1, beta2 = group["betas"]
        # The bias corrections are folded into the step size and epsilon (Kingma and Ba, 2015, section 2).
        sqrt_bias_correction2 = (1 - beta2**step) ** 0.5
        step_size = group["lr"] * sqrt_bias_correction2 / (1 - beta1**step)
        epsilon = group["eps"] * sqrt_bias_correction2
        _apply_factored_adam(
            weight.detach().numpy(),
            state["exp_avg"].numpy(),
            state["exp_avg_sq"].numpy(),
            factors.output_gradients,
            factors.inputs,
            np.array([1 - beta1, 1 - beta2, step_size, epsilon, self.max_norm], np.float32),
        )


@numba.njit(cache=True, parallel=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _apply_factored_adam(
    weight: Any, first_moments: Any, second_moments: Any, output_gradients: Any, inputs: Any, constants: Any
) -> None:
    """Compute the gradient, the Adam step and the max-norm constraint row by row, in place."""
    column_count = weight.shape[1]
    for block in numba.prange(ROW_BLOCK_COUNT):
        one_minus_beta1 = constants[0]
        one_minus_beta2 = constants[1]
        step_size = constants[2]
        epsilon = constants[3]
        max_norm = constants[4]
        gradient = np.zeros(column_count, np.float32)
        for i in range(block * len(weight) // ROW_BLOCK_COUNT, (block + 1) * len(weight) // ROW_BLOCK_COUNT):
            for example in range(len(inputs)):
                output_gradient = output_gradients[example, i]
                input_vector = inputs[example]
                for j in range(column_count):
                    gradient[j] += output_gradient * input_vector[j]
            row = weight[i]
            first_moment = first_moments[i]
            second_moment = second_moments[i]
            squared_norm = np.float32(0)
            for j in range(column_count):
                first_moment[j] += one_minus_beta1 * (gradient[j] - first_moment[j])
                second_moment[j] += one_minus_beta2 * (gradient[j] * gradient[j] - second_moment[j])
                row[j] -= step_size * first_moment[j] / (np.sqrt(second_moment[j]) + epsilon)
                squared_norm += row[j] * row[j]
                gradient[j] = 0
            if squared_norm > max_norm * max_norm:
                for j in range(column_count):
                    row[j] *= max_norm / np.sqrt(squared_norm)

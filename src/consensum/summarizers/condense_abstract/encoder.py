"""The BiLSTM encoder that CONDENSE, ABSTRACT and SummaRuNNer share."""

import torch
from torch import Tensor, nn

FORGET_GATE_BIAS = 2


def create_lstm(input_size: int, hidden_size: int) -> nn.LSTM:
    """Return an LSTM with a positive forget gate bias.

    Without that bias a decoder forgets its initial state, and the review encoding d converges to a constant.
    """
    lstm = nn.LSTM(input_size, hidden_size, batch_first=True)
    lstm.get_parameter("bias_ih_l0").data[hidden_size : 2 * hidden_size] += FORGET_GATE_BIAS
    return lstm


class Encoder(nn.Module):
    """A BiLSTM (Eq. 1 to 4), as two LSTMs over padded rows: packed sequences cannot use the CPU's fused kernel."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.left_to_right = create_lstm(input_size, hidden_size // 2)
        self.right_to_left = create_lstm(input_size, hidden_size // 2)

    def forward(self, embedded: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Return the token encodings h [B, T, D] and the text encodings d [B, D] of `embedded` [B, T, E]."""
        batch_size, width, _ = embedded.shape
        rows = torch.arange(batch_size, device=embedded.device)
        # Reverses the tokens of each row and keeps its padding at the end.
        reversed_columns = (lengths[:, None] - 1 - torch.arange(width, device=embedded.device)) % width
        reversed_indices = (reversed_columns + rows[:, None] * width).ravel()

        def reverse_tokens(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, reversed_indices).view(batch_size, width, -1)

        forward_states, _ = self.left_to_right(embedded)
        reversed_states, _ = self.right_to_left(reverse_tokens(embedded))
        backward_states = reverse_tokens(reversed_states)
        token_encodings = torch.cat([forward_states, backward_states], -1)
        text_encodings = torch.cat([forward_states[rows, lengths - 1], backward_states[:, 0]], -1)
        return token_encodings, text_encodings

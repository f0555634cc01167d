import math

import pytest
import torch

from consensum.summarizers.condense_abstract.fusion import AttentivePooling, compute_fusion_loss


def test_pooling_weights_each_dimension_and_ignores_padding():
    pooling = AttentivePooling(hidden_size=2)
    pooling.weight.data = torch.tensor([[math.log(3), 0], [0, 0], [0, 0], [0, 0]])
    fused = pooling(
        encodings=torch.tensor([[[1.0, 4], [0, 2], [9, 9]]]),
        mask=torch.tensor([[True, True, False]]),
        query=torch.tensor([[1.0, 0]]),
    )
    assert fused[0].tolist() == pytest.approx([0.75, 3])


def test_fusion_loss_sums_violated_margins():
    loss = compute_fusion_loss(
        fused=torch.tensor([[1.0, 0]]),
        positives=torch.tensor([[2.0, 5]]),
        negatives=torch.tensor([[[0.0, 9], [3, 9]]]),
    )
    assert loss == 0 + (1 - 2 + 3)

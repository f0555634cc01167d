import torch
from torch.testing import assert_close

from consensum.summarizers.condense_abstract.attention import AttentionKeys


def test_kernel_matches_plain_values_and_gradients():
    torch.manual_seed(0)
    inputs = [torch.randn(shape, requires_grad=True) for shape in ((2, 5, 8), (2, 3, 8), (8,))]

    def compute_weights_and_gradients(dtype):
        keys, queries, v = (tensor.to(dtype) for tensor in inputs)
        weights = AttentionKeys(keys, lengths=torch.tensor([5, 2])).compute_scores(queries, v).softmax(-1)
        return weights.float(), torch.autograd.grad((weights**2).sum(), inputs)

    weights, gradients = compute_weights_and_gradients(torch.float32)
    expected = compute_weights_and_gradients(torch.float64)  # the kernel handles float32 only
    assert_close((weights, gradients), expected, atol=1e-5, rtol=1e-4)
    assert weights[1, :, 2:].sum() == 0

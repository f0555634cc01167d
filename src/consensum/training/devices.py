"""Device selection, matrix precision and memory allocation for PyTorch models."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from consensum.errors import ConsensumError

# Parameter numbers of `mallopt`, from glibc's malloc.h.
M_TRIM_THRESHOLD = -1
M_MMAP_THRESHOLD = -3
TRIM_THRESHOLD_BYTES = 2**30
MMAP_THRESHOLD_BYTES = 2**25


def select_device(name: str = "auto") -> torch.device:
    """Return the device for `name` ("auto", "cpu" or "cuda"). A GPU is set to compute deterministically."""
    if name == "cuda" and not torch.cuda.is_available():
        raise ConsensumError("device='cuda' requires a GPU, but PyTorch finds no GPU. Set device=auto.")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    torch.use_deterministic_algorithms(True)  # scatter-add is otherwise nondeterministic
    torch.backends.cudnn.allow_tf32 = False
    torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)))
    return torch.device("cuda")


def has_bfloat16(device: torch.device) -> bool:
    """Return True if `device` has bfloat16 instructions. Without them, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    return torch.cpu._is_avx512_bf16_supported()


@contextmanager
def use_matrix_precision(precision: str) -> Iterator[None]:
    """Multiply matrices in bfloat16 if `precision` is "auto" and the CPU supports it. Tensors stay float32."""
    matmul = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    previous_precision = matmul.fp32_precision
    if precision == "auto" and has_bfloat16(torch.device("cpu")):
        matmul.fp32_precision = "bf16"
    try:
        yield
    finally:
        matmul.fp32_precision = previous_precision


def retain_freed_memory() -> None:
    """Stop glibc from returning large freed blocks to the system, which causes page faults in every step."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_TRIM_THRESHOLD, TRIM_THRESHOLD_BYTES)
        libc.mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES)

"""Pretrained text encoders from Hugging Face, quantized to 8 bits and run by CTranslate2."""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer
lazy import ctranslate2
lazy import transformers

from consensum.backends.hub import download_model, silence_transformers
from consensum.cache import get_cache_directory
from consensum.progress import create_progress_bar

log = logging.getLogger(__name__)

TOKENS_PER_BATCH = 512
MAX_SEQUENCE_LENGTH = 510
TOKENIZER_FILE = "tokenizer.json"
HEAD_FILE = "head.safetensors"

type FloatArray = NDArray[np.float32]


class EncodedBatch(NamedTuple):
    """The last hidden states of a batch, with one row for each of the texts at `indices`."""

    indices: list[int]
    cls_states: FloatArray  # of the first token
    mean_states: FloatArray  # over all tokens


class TextEncoder:
    """A BERT-like model. `head_weights` holds the weights of its pooler and classifier, if it has them."""

    def __init__(self, name: str) -> None:
        self.model_directory = convert_model(name)
        self.tokenizer = Tokenizer.from_file(str(self.model_directory / TOKENIZER_FILE))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.head_weights = load_file(self.model_directory / HEAD_FILE)
        self.worker_count = os.process_cpu_count() or 1
        self.model = load_ctranslate2_model(ctranslate2.Encoder, self.model_directory)

    def encode_batches(self, texts: Sequence[str], progress_label: str) -> Iterator[EncodedBatch]:
        """Yield the states of `texts` in batches, longest texts first.

        No batch is padded, so the result for a text does not depend on the other texts.
        """
        sequences = [_truncate_middle(encoding.ids) for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        lengths = [len(sequence) for sequence in sequences]

        def encode_batch(indices: list[int]) -> EncodedBatch:
            output = self.model.forward_batch([sequences[index] for index in indices])
            states: Any = np.asarray(output.last_hidden_state)
            return EncodedBatch(indices, states[:, 0].copy(), states.mean(1))

        with (
            ThreadPoolExecutor(self.worker_count + 1) as pool,
            create_progress_bar(progress_label, sum(lengths), "tokens") as progress_bar,
        ):
            for batch in pool.map(encode_batch, _batch_by_length(lengths), buffersize=4 * self.worker_count):
                progress_bar.update(len(batch.indices) * lengths[batch.indices[0]])
                yield batch


def _truncate_middle(token_ids: list[int]) -> list[int]:
    # Callers pass sentences, so only a long run of symbols exceeds the limit.
    if len(token_ids) <= MAX_SEQUENCE_LENGTH:
        return token_ids
    half_length = MAX_SEQUENCE_LENGTH // 2
    return token_ids[:half_length] + token_ids[-half_length:]


def _batch_by_length(lengths: Sequence[int]) -> list[list[int]]:
    """Group the indices of sequences with equal length into batches of about `TOKENS_PER_BATCH` tokens."""
    batches: list[list[int]] = []
    previous_length = None
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        length = lengths[index]
        if length != previous_length or len(batches[-1]) * length >= TOKENS_PER_BATCH:
            batches.append([])
        batches[-1].append(index)
        previous_length = length
    return batches


@cache
def load_text_encoder(name: str) -> TextEncoder:
    """Return the shared encoder of the Hugging Face model `name`."""
    return TextEncoder(name)


def load_ctranslate2_model(model_class: Any, model_directory: Path) -> Any:
    """Return an instance of a CTranslate2 `model_class`, with one worker for each core."""
    # The constructor limits OpenMP in the calling thread to one core, which would also slow PyTorch in that thread.
    with ThreadPoolExecutor(1) as pool:
        worker_count = os.process_cpu_count() or 1
        return pool.submit(model_class, str(model_directory), inter_threads=worker_count, intra_threads=1).result()


def convert_model(name: str) -> Path:
    """Return the directory of the model `name` in CTranslate2's format, converting it on first use."""
    model_directory = get_cache_directory() / "encoders-1" / name.replace("/", "--")
    if model_directory.exists():
        return model_directory
    log.info("Preparing %s; this happens once.", name)
    source_directory = download_model(name)
    model_directory.parent.mkdir(parents=True, exist_ok=True)
    # The rename is atomic, so no process reads a partly written model.
    temporary_directory = Path(tempfile.mkdtemp(dir=model_directory.parent))
    try:
        _write_converted_model(source_directory, temporary_directory)
        if not model_directory.exists():
            temporary_directory.rename(model_directory)
    finally:
        shutil.rmtree(temporary_directory, ignore_errors=True)
    return model_directory


def _write_converted_model(source_directory: str, output_directory: Path) -> None:
    with silence_transformers():
        converter = ctranslate2.converters.TransformersConverter(source_directory)
        converter.convert(str(output_directory), quantization="int8", force=True)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source_directory)
    tokenizer.backend_tokenizer.save(str(output_directory / TOKENIZER_FILE))
    weights = load_file(Path(source_directory) / "model.safetensors")
    head_weights = {key: array for key, array in weights.items() if "classifier" in key or "pooler" in key}
    save_file(head_weights, output_directory / HEAD_FILE)

"""Natural language inference with a pretrained cross-encoder."""

from functools import cache
from typing import Any

import torch
import transformers

from consensum.backends.hub import download_model, silence_transformers
from consensum.training.devices import has_bfloat16

ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
MAX_INPUT_TOKENS = 400


@torch.inference_mode()
def score_entailment(premise: str, hypothesis: str) -> float:
    """Return the probability that `premise` entails `hypothesis`. A long `premise` is truncated."""
    tokenizer, model = _load_entailment_model()
    inputs = tokenizer(premise, hypothesis, truncation="only_first", max_length=MAX_INPUT_TOKENS, return_tensors="pt")
    probabilities = model(**inputs).logits[0].softmax(-1)
    return probabilities[model.config.label2id["entailment"]].item()


@cache
def _load_entailment_model() -> tuple[Any, Any]:
    """Return the tokenizer and the model, on the CPU."""
    dtype = torch.bfloat16 if has_bfloat16(torch.device("cpu")) else torch.float32
    with silence_transformers():
        model_directory = download_model(ENTAILMENT_MODEL)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(model_directory, dtype=dtype)
        tokenizer = transformers.AutoTokenizer.from_pretrained(model_directory)
    return tokenizer, model.eval()

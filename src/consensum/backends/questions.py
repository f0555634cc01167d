"""Binary questions to an instruction-tuned model."""

from collections.abc import Sequence
from functools import cache
from itertools import batched
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from consensum.backends.encoder import TOKENIZER_FILE, FloatArray, convert_model, load_ctranslate2_model

QUESTION_MODEL = "google/flan-t5-base"
CHUNK_SIZE = 256  # bounds memory, because each result holds the logits of the whole vocabulary
BATCH_SIZE = 16


@cache
def _load_question_model() -> tuple[Tokenizer, Any]:
    model_directory = convert_model(QUESTION_MODEL)
    model = load_ctranslate2_model(ctranslate2.Translator, model_directory)
    return Tokenizer.from_file(str(model_directory / TOKENIZER_FILE)), model


def compute_log_odds(questions: Sequence[str], first_answer: str, second_answer: str) -> FloatArray:
    """Return the log odds that the answer to each question starts with `first_answer`, not `second_answer`."""
    tokenizer, model = _load_question_model()
    first_token_id = tokenizer.encode(first_answer).ids[0]
    second_token_id = tokenizer.encode(second_answer).ids[0]
    unique_questions = sorted(set(questions), key=lambda question: (len(question), question))
    log_odds = {}
    for chunk in batched(unique_questions, CHUNK_SIZE, strict=False):
        results = model.translate_batch(
            [encoding.tokens for encoding in tokenizer.encode_batch(list(chunk))],
            max_batch_size=BATCH_SIZE,
            beam_size=1,
            max_decoding_length=1,
            max_input_length=0,
            return_logits_vocab=True,
        )
        for question, result in zip(chunk, results, strict=True):
            logits = np.asarray(result.logits[0][0])  # the first step of the only hypothesis
            log_odds[question] = logits[first_token_id] - logits[second_token_id]
    return np.array([log_odds[question] for question in questions], np.float32)


def score_favorability(texts: Sequence[str]) -> FloatArray:
    """Return the log odds that each text is a good review rather than a bad one."""
    return compute_log_odds([f"Review: {text}\nIs it good or bad?" for text in texts], "good", "bad")

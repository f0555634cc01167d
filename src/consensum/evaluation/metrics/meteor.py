"""METEOR 1.5 (Denkowski and Lavie), computed by the authors' Java program."""

import shutil
import subprocess
from importlib.metadata import distribution
from typing import Any

import numpy as np
from numpy.typing import NDArray

from consensum.errors import ConsensumError
from consensum.evaluation.metrics.base import ReferenceMetric

# The program's parameters for English, named as in the paper.
ALPHA = 0.85
BETA = 0.2
GAMMA = 0.6
DELTA = 0.75
MATCHER_WEIGHTS = np.array([1.0, 0.6, 0.8, 0.6])  # exact, stem, synonym and paraphrase

# Columns of the program's sufficient statistics. A pair of columns is for the prediction and the reference.
_LENGTHS = slice(0, 2)
_FUNCTION_WORD_COUNTS = slice(2, 4)
_MATCH_COUNTS = slice(4, 20)  # for each matcher: a pair for content words, then a pair for function words
_CHUNK_COUNT = 20
_MATCHED_WORD_COUNTS = slice(21, 23)

_MIN_DENOMINATOR = 1e-12
_JAVA_OPTIONS = ("-Xmx2G", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US")
_METEOR_ARGUMENTS = ("-", "-", "-stdio", "-l", "en", "-norm")


def has_java() -> bool:
    """Return True if a working `java` is on the path."""
    java_path = shutil.which("java")
    if java_path is None:
        return False
    return subprocess.run([java_path, "-version"], capture_output=True, check=False).returncode == 0


def compute_corpus_score(statistics: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return METEOR times 100 from sufficient statistics of shape [..., 23], pooled over items.

    The program can compute this too, but a bootstrap needs it for thousands of resamples.
    """
    lengths = statistics[..., _LENGTHS]
    function_word_counts = statistics[..., _FUNCTION_WORD_COUNTS]
    match_counts = MATCHER_WEIGHTS @ statistics[..., _MATCH_COUNTS].reshape(*statistics.shape[:-1], 4, 4)
    weighted_matches = DELTA * match_counts[..., :2] + (1 - DELTA) * match_counts[..., 2:]
    weighted_lengths = DELTA * (lengths - function_word_counts) + (1 - DELTA) * function_word_counts
    match_ratios = weighted_matches / np.maximum(weighted_lengths, _MIN_DENOMINATOR)
    precision = match_ratios[..., 0]
    recall = match_ratios[..., 1]
    f_mean = precision * recall / np.maximum(ALPHA * precision + (1 - ALPHA) * recall, _MIN_DENOMINATOR)
    matched_word_count = statistics[..., _MATCHED_WORD_COUNTS].mean(axis=-1)
    fragmentation = statistics[..., _CHUNK_COUNT] / np.maximum(matched_word_count, _MIN_DENOMINATOR)
    return 100 * f_mean * (1 - GAMMA * fragmentation**BETA)


class Meteor(ReferenceMetric):
    """Corpus-level METEOR 1.5 times 100, on normalized text, against each item's best reference.

    "items" holds each item's sufficient statistics, for `compute_corpus_score`.
    """

    def _compute(self, predictions: list[str], references: list[list[str]]) -> dict[str, Any]:
        requests = list(map(_format_request, predictions, references, strict=True))
        statistics = np.array([line.split() for line in _run_meteor(requests)], float)
        # A prediction that matches its whole reference in one chunk has no fragmentation penalty.
        is_fully_matched = (statistics[:, _MATCHED_WORD_COUNTS] == statistics[:, _LENGTHS]).all(axis=1)
        statistics[is_fully_matched & (statistics[:, _CHUNK_COUNT] == 1), _CHUNK_COUNT] = 0
        return {"meteor": float(compute_corpus_score(statistics.sum(axis=0))), "items": statistics}


def _format_request(prediction: str, references: list[str]) -> str:
    """Return one line of the program's protocol. A field cannot be empty, or contain a bar or a line break."""
    fields = [" ".join(text.replace("|", " ").split()) or "." for text in (*references, prediction)]
    return " ||| ".join(["SCORE", *fields])


def _run_meteor(requests: list[str]) -> list[str]:
    """Return the program's response to each request."""
    jar_path = distribution("pycocoevalcap").locate_file("pycocoevalcap/meteor/meteor-1.5.jar")
    command = ["java", *_JAVA_OPTIONS, "-jar", str(jar_path), *_METEOR_ARGUMENTS]
    stdin = "\n".join(requests) + "\n"
    process = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)
    if process.returncode:
        raise ConsensumError(
            f"METEOR's Java program exited with status {process.returncode}: {process.stderr.strip()[:300]}"
        )
    return process.stdout.splitlines()

"""A disk cache of sentiment scores, so that only new texts are scored."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from consensum.backends.encoder import FloatArray
from consensum.opinions.sentiment import SentimentEstimator

# Their scores identify an estimator, so any change of weights, code or library invalidates the cache.
_FINGERPRINT_TEXTS = (
    "a very good product",
    "not bad at all",
    "it broke and the service was poor",
    "i bought it in may",
)
_KEY_SIZE = 16  # bytes


@dataclass(frozen=True)
class CachedEstimator:
    """Wraps `estimator`, and stores its scores in the SQLite database at `path`."""

    estimator: SentimentEstimator
    path: Path

    @property
    def multilingual(self) -> bool:
        """True if the wrapped estimator is multilingual."""
        return self.estimator.multilingual

    def score(self, texts: Sequence[str]) -> FloatArray:
        """Return the sentiment of each text, computing and storing those that are not cached."""
        fingerprint = self.estimator.score(_FINGERPRINT_TEXTS).tobytes()
        keys = [hashlib.sha256(fingerprint + text.encode(errors="replace")).digest()[:_KEY_SIZE] for text in texts]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, score REAL) WITHOUT ROWID")
            rows = (connection.execute("SELECT score FROM scores WHERE key = ?", [key]).fetchone() for key in keys)
            scores = np.array([row[0] if row else np.nan for row in rows], np.float32)
            missing_indices = np.flatnonzero(np.isnan(scores)).tolist()
            scores[missing_indices] = self.estimator.score([texts[index] for index in missing_indices])
            new_rows = [(keys[index], float(scores[index])) for index in missing_indices]
            connection.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?)", new_rows)
        return scores

"""The sentiments of an item's sentences, scored on demand."""

import zlib
from collections.abc import Sequence
from statistics import fmean

from consensum.opinions.sentiment import SentimentEstimator
from consensum.text.sentence_index import SentenceIndex


class SentenceSentiments:
    """Scores deterministic samples of the sentences in `index`, and caches each score."""

    def __init__(self, index: SentenceIndex, estimator: SentimentEstimator) -> None:
        self._index = index
        self._estimator = estimator
        self._scores: dict[int, float] = {}

    def score_sentence(self, sentence_id: int) -> float:
        """Return the sentiment of one sentence."""
        return self.score_sample([sentence_id], sample_size=1)[sentence_id]

    def score_sample(self, sentence_ids: Sequence[int], sample_size: int) -> dict[int, float]:
        """Return the sentiments, by id, of up to `sample_size` of `sentence_ids`, chosen by a hash of their text."""
        sentences = self._index.sentences
        sampled_ids = sorted(sentence_ids, key=self._hash_sentence)[:sample_size]
        if unscored_ids := [sentence_id for sentence_id in sampled_ids if sentence_id not in self._scores]:
            scores = self._estimator.score([sentences[sentence_id] for sentence_id in unscored_ids])
            self._scores.update(zip(unscored_ids, scores.tolist(), strict=True))
        return {sentence_id: self._scores[sentence_id] for sentence_id in sampled_ids}

    def estimate_mean(self, sentence_ids: Sequence[int] | None = None, *, sample_size: int) -> float:
        """Return the mean over a sample of `sentence_ids`, or of all sentences, weighted by their occurrences."""
        if sentence_ids is None:
            sentence_ids = range(len(self._index.sentences))
        scores = self.score_sample(sentence_ids, sample_size)
        if not scores:
            return 0.0
        return fmean(scores.values(), [len(self._index.review_indices[sentence_id]) for sentence_id in scores])

    def _hash_sentence(self, sentence_id: int) -> int:
        return zlib.crc32(self._index.sentences[sentence_id].encode(errors="replace"))

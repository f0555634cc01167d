"""TextRank, LexRank and LSA, as implemented by sumy."""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.lsa import LsaSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

from consensum.text.tokens import tokenize


class DeterministicLsaSummarizer(LsaSummarizer):
    """LSA with its terms in sorted order. sumy's order, and so its ranking of ties, varies with the hash seed."""

    def _create_dictionary(self, document: Any) -> dict[str, int]:
        return {term: row for row, term in enumerate(sorted(super()._create_dictionary(document)))}


SUMY_SUMMARIZERS = {"textrank": TextRankSummarizer, "lexrank": LexRankSummarizer, "lsa": DeterministicLsaSummarizer}


class WordTokenizer:
    """A replacement for sumy's tokenizer, which needs a download of NLTK data."""

    def to_words(self, text: str) -> list[str]:
        """Return the lower-case tokens of `text`, without punctuation."""
        return [token for token in tokenize(text) if token[0].isalnum()]


def rank_sentences(texts: Sequence[str], method: str) -> list[int]:
    """Return every index into `texts`, best first. `method` is a key of `SUMY_SUMMARIZERS`."""
    summarizer = SUMY_SUMMARIZERS[method](cache(Stemmer("english")))
    summarizer.stop_words = get_stop_words("english")
    tokenizer = WordTokenizer()
    document = ObjectDocumentModel([Paragraph([Sentence(text, tokenizer) for text in texts])])
    ranking: list[int] = []

    def record_ranking(rated_sentences: list[Any]) -> list[Any]:
        # sumy returns sentences in document order; only this callback receives them in rank order.
        ranking.extend(sentence.order for sentence in rated_sentences)
        return rated_sentences

    with warnings.catch_warnings(action="ignore"):  # sumy warns about inputs with few words
        summarizer(document, record_ranking)
    return ranking or list(range(len(texts)))

"""The data that each step of generation reads about one item."""

from dataclasses import dataclass

from consensum.summarizers.writer.salience import Salience
from consensum.summarizers.writer.sentiments import SentenceSentiments
from consensum.text.sentence_index import SentenceIndex


@dataclass(frozen=True)
class ItemContext:
    """An item's sentences, the salience of their stems, and their sentiments."""

    index: SentenceIndex
    salience: Salience
    sentiments: SentenceSentiments

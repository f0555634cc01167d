"""An item's reviews as tokens for the trained models, and generated tokens as text."""

import re
from collections.abc import Sequence

from consensum.reviews.item import Item
from consensum.text.tokens import TITLE_TOKEN, collect_spellings, tokenize

_EXTRA_SPACE = re.compile(r" (?=[,.;:!?)%]|'s\b|'( |$))|(?<=[($]) ")


def tokenize_reviews(item: Item) -> list[list[str]]:
    """Return a non-empty token list for each of `item.texts`, with the item's name masked."""
    return [tokenize(text, item.name) or ["."] for text in item.texts]


def detokenize(tokens: Sequence[str], item: Item) -> str:
    """Join `tokens`, restoring the item's name and the capitalization that its reviews use."""
    spellings = collect_spellings(item.texts, item.name)
    words = []
    for previous_token, token in zip([".", *tokens], tokens, strict=False):
        word = spellings.get(token, token)
        words.append(word[0].upper() + word[1:] if previous_token in ".!?" else word)
    return _EXTRA_SPACE.sub("", " ".join(words)).replace(TITLE_TOKEN, item.name)

"""Choice of items for the customization study."""

import random
from collections.abc import Sequence

from consensum.opinions.sentiment import LinearProbe
from consensum.reviews.item import Item

SAMPLED_REVIEW_COUNT = 20
MAX_REVIEW_CHARACTERS = 600


def select_mixed_items(items: Sequence[Item], count: int, seed: int) -> list[Item]:
    """Return the `count` items whose share of positive reviews is closest to a half."""
    texts = [*random.Random(seed).choices(item.texts, k=SAMPLED_REVIEW_COUNT) for item in items]
    sentiments = LinearProbe.load_default().score([text[:MAX_REVIEW_CHARACTERS] for text in texts])
    positive_shares = (sentiments > 0).reshape(-1, SAMPLED_REVIEW_COUNT).mean(1)
    return [items[index] for index in abs(positive_shares - 0.5).argsort(kind="stable")[:count]]

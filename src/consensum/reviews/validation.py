"""Checks of a corpus before training, and its drift from an earlier corpus."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from consensum.errors import ConsensumError
from consensum.reviews.item import Item
from consensum.text.stems import TOKEN_PATTERN

MAX_PROFILED_REVIEWS = 20_000
PROFILE_VOCABULARY_SIZE = 200
# Shorter reviews, and items with fewer distinct reviews, can be equal by chance.
MIN_LEAKED_REVIEW_CHARACTERS = 200
MIN_LEAKED_ITEM_REVIEWS = 5
DRIFT_LIMITS = {"length": 0.25, "sentiment": 0.15, "vocabulary": 0.1}


def count_findings(splits: Mapping[str, Sequence[Item]]) -> dict[str, int]:
    """Return the counts of data quality warnings, by name.

    Raise `ConsensumError` if the reviews of a train item are also those of a dev or test item.
    """
    duplicate_item_count = _count_duplicate_items(splits)
    train_texts = {text for item in splits["train"] for text in item.texts if len(text) >= MIN_LEAKED_REVIEW_CHARACTERS}
    held_out_texts = [*item.texts for split in ("dev", "test") for item in splits[split]]
    all_items = [*items for items in splits.values()]
    return {
        "duplicate_items": duplicate_item_count,
        "duplicate_reviews": sum(len(item.reviews) - len(set(item.texts)) for item in all_items),
        "held_out_reviews_in_train": sum(text in train_texts for text in held_out_texts),
        "items_with_one_review": sum(len(item.reviews) == 1 for item in all_items),
    }


def compute_profile(items: Sequence[Item], valences: Mapping[str, float]) -> dict[str, Any]:
    """Return the mean review length in words, the mean sign of a review's valence, and the top word frequencies."""
    texts = [*item.texts for item in items]
    stride = math.ceil(len(texts) / MAX_PROFILED_REVIEWS)
    tokenized_reviews = [TOKEN_PATTERN.findall(text.lower()) for text in texts[::stride]]
    word_counts = Counter([*words for words in tokenized_reviews])
    token_count = word_counts.total()
    review_valences = [sum(valences.get(word, 0) for word in words) for words in tokenized_reviews]
    return {
        "length": fmean(map(len, tokenized_reviews)),
        "sentiment": fmean(map(_get_sign, review_valences)),
        "vocabulary": {
            word: round(count / token_count, 5) for word, count in word_counts.most_common(PROFILE_VOCABULARY_SIZE)
        },
    }


def compute_drift(previous_profile: Mapping[str, Any], current_profile: Mapping[str, Any]) -> dict[str, float]:
    """Return the relative change in length, the change in sentiment, and the vocabularies' total variation distance."""
    previous_frequencies = previous_profile["vocabulary"]
    current_frequencies = current_profile["vocabulary"]
    frequency_changes = [
        abs(previous_frequencies.get(word, 0) - current_frequencies.get(word, 0))
        for word in previous_frequencies | current_frequencies
    ]
    return {
        "length": current_profile["length"] / max(previous_profile["length"], 1) - 1,
        "sentiment": current_profile["sentiment"] - previous_profile["sentiment"],
        "vocabulary": math.fsum(frequency_changes) / 2,
    }


def _count_duplicate_items(splits: Mapping[str, Sequence[Item]]) -> int:
    """Count the items that have the same reviews as an earlier item with another id, and reject leaks from train."""
    first_occurrences: dict[frozenset[str], tuple[str, str]] = {}
    duplicate_count = 0
    for split, items in splits.items():
        for item in items:
            texts = frozenset(item.texts)
            first_split, first_id = first_occurrences.setdefault(texts, (split, item.id))
            if first_id != item.id:
                duplicate_count += 1
            if first_split == "train" and split != "train" and len(texts) >= MIN_LEAKED_ITEM_REVIEWS:
                raise ConsensumError(
                    f"The items {first_id!r} in train and {item.id!r} in {split} have the same reviews, "
                    "which would inflate the scores. Remove one, or give both the same id."
                )
    return duplicate_count


def _get_sign(value: float) -> int:
    if value > 0:
        return 1
    return -1 if value < 0 else 0

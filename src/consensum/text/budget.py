"""Selection from a ranking under a word budget."""

import math
from collections.abc import Callable, Iterable


def count_words(text: str) -> int:
    """Return the number of whitespace-separated words, the unit of every word budget."""
    return len(text.split())


def take_within_budget[T](
    ranking: Iterable[T],
    get_text: Callable[[T], str] = str,
    *,
    max_words: int | None,
    max_count: int | None = None,
    contiguous: bool = False,
    always_take_first: bool = False,
) -> list[T]:
    """Take up to `max_count` candidates from `ranking`, in order, with at most `max_words` words in total.

    A candidate that does not fit is skipped. With `contiguous`, it ends a non-empty selection instead.
    With `always_take_first`, the first candidate is taken even if it exceeds `max_words`.
    """
    selected: list[T] = []
    remaining_words = max_words or math.inf
    for candidate in ranking:
        word_count = count_words(get_text(candidate))
        if word_count <= remaining_words or (always_take_first and not selected):
            selected.append(candidate)
            remaining_words -= word_count
        elif contiguous and selected:
            break
        if len(selected) == max_count or remaining_words <= 0:
            break
    return selected

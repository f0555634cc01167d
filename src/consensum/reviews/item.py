"""Reviews, and the items that they are about."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class PolarSpan(NamedTuple):
    """The part of a review's text that was in a column of pros (`sign` 1) or cons (`sign` -1)."""

    start: int
    end: int
    sign: int


class Review(NamedTuple):
    """One review."""

    id: str
    text: str
    rating: float | None = None  # as in the file; None if it is missing or cannot be trusted
    scaled_rating: float | None = None  # `rating` from -1 to 1
    date: datetime.date | None = None
    attributes: Mapping[str, Any] = frozendict()  # the row's other columns
    polar_spans: tuple[PolarSpan, ...] = ()


@dataclass(frozen=True, slots=True)
class Item:
    """A reviewed product, place or person. `references` are human-written summaries."""

    id: str
    name: str
    reviews: tuple[Review, ...]
    references: tuple[str, ...] = ()
    rating_only_reviews: tuple[Review, ...] = ()  # they have no text, and count in the verdict alone

    @property
    def texts(self) -> list[str]:
        """The review texts, sorted so that results do not depend on the order in the file."""
        return sorted(review.text for review in self.reviews)


def filter_referenced(items: Iterable[Item]) -> list[Item]:
    """Return the items that have a reference summary."""
    return [item for item in items if item.references]


def list_rated_reviews(items: Iterable[Item]) -> list[tuple[str, float]]:
    """Return the text and the scaled rating of each review that has both."""
    reviews = [*item.reviews for item in items]
    return [(review.text, review.scaled_rating) for review in reviews if review.scaled_rating is not None]

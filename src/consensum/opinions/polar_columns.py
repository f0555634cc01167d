"""The polarity that a column of pros or cons gives to the opinions in it."""

from collections.abc import Sequence

from consensum.opinions.analysis import Opinion
from consensum.reviews.item import Item
from consensum.text.polarity import classify_polarity

COLUMN_SENTIMENT = 0.5  # for an opinion that does not have the column's sign by its words alone


def list_column_signs(item: Item, sentences: Sequence[tuple[int, str]]) -> list[int]:
    """Return 1 for each sentence in pros, -1 in cons, and 0 elsewhere. `sentences` are in order, after their review."""
    signs = []
    end_offsets: dict[int, int] = {}
    for review_index, text in sentences:
        review = item.reviews[review_index]
        sign = 0
        if review.polar_spans:
            start = review.text.index(text, end_offsets.get(review_index, 0))
            end_offsets[review_index] = start + len(text)
            sign = next((span.sign for span in review.polar_spans if span.start <= start < span.end), 0)
        signs.append(sign)
    return signs


def apply_column_sign(opinions: tuple[Opinion, ...], sign: int) -> tuple[Opinion, ...]:
    """Return `opinions`, all with the polarity `sign` unless that is 0."""
    if not sign:
        return opinions
    return tuple(
        opinion if classify_polarity(opinion.sentiment) == sign else opinion._replace(sentiment=sign * COLUMN_SENTIMENT)
        for opinion in opinions
    )

"""Rating cells and rating scales."""

import re
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from consensum.reviews.layouts import load_layouts

NEUTRAL_RATING_THRESHOLD = 0.3  # a scaled rating closer to zero than this is neutral
# Detractors give up to 6 and promoters from 9, so the scale is linear only between these points.
NPS_POINTS = ((0, -1.0), (6, -0.4), (7, -0.1), (8, 0.1), (9, 0.6), (10, 1.0))
MAX_RATING_LENGTH = 80

_NUMBER = r"[-−+]?\d{1,6}(?:[.,]\d+)?(?:e[-+]0\d)?"
_FRACTION = re.compile(
    rf"\D*?({_NUMBER}) ?(?:stars? |points? )?(?:/|out of|of|von|sur|de|su|van) ?(\d{{1,3}})(?:[.,]0)?\b[^\d/]*"
)
_PERCENTAGE = re.compile(rf"({_NUMBER}) ?%")
_BARE_NUMBER = re.compile(
    rf"(?:rated |rating:? |stars? |\D*bubble[ _])?({_NUMBER})(?:[^\w.,/]*|[ (:=–-]+[^\W\d]\D*|stars?)"
)
_HEADER_RANGE = re.compile(r"(?<![\w.])([01]) ?(?:-|–|to|_to_|_) ?(\d{1,3})(?![\d.])")
_HEADER_MAXIMUM = re.compile(r"(?:out[ _]?of[ _]?|/ ?)(\d{1,3})\b")


class Scale(NamedTuple):
    """The worst and the best rating. `low` is None where only a denominator is stated."""

    low: float | None
    high: float
    kind: Literal["linear", "nps", "words", "thumbs"] = "linear"

    def __str__(self) -> str:
        names = {"nps": "NPS 0-10", "words": "words", "thumbs": "thumbs up or down"}
        return names.get(self.kind) or f"{self.low:g}-{self.high:g}"

    def contains(self, value: float) -> bool:
        """Return True if `value` is on the scale, whose ends may be in either order."""
        low = self.low or 0
        return min(low, self.high) <= value <= max(low, self.high)

    def normalize(self, value: float) -> float:
        """Return `value` on the scale from -1 to 1."""
        points = NPS_POINTS if self.kind == "nps" else ((self.low or 0, -1.0), (self.high, 1.0))
        segments = list(pairwise(points))
        (start, start_score), (end, end_score) = next((pair for pair in segments if value <= pair[1][0]), segments[-1])
        return (end_score - start_score) * (value - start) / (end - start) + start_score


NPS_SCALE = Scale(0, 10, "nps")
WORD_SCALE = Scale(1, 5, "words")
THUMB_SCALE = Scale(0, 1, "thumbs")


class Rating(NamedTuple):
    """A number, and its scale if the cell or the column states one."""

    value: float
    scale: Scale | None = None


def classify_rating(scaled_rating: float) -> int:
    """Return 1 or -1 by the sign of `scaled_rating`, or 0 near the middle of the scale."""
    if abs(scaled_rating) < NEUTRAL_RATING_THRESHOLD:
        return 0
    return 1 if scaled_rating > 0 else -1


def parse_rating(cell: str) -> Rating | None:
    """Parse "4", "4,5", "4/10", "4.0 out of 5 stars", "80%", "★★★★☆", "FOUR", "Very good" or "thumbs up"."""
    text = " ".join(cell[: MAX_RATING_LENGTH + 1].lower().replace("_", " ").replace("\ufe0f", "").split())
    if not text or len(text) > MAX_RATING_LENGTH:
        return None
    if rating := _load_rating_words().get(text):
        return rating
    first_word, _, rest = text.partition(" ")
    if first_word in (numbers := load_layouts()["ratings"]["numbers"]):
        text = f"{numbers.index(first_word)} {rest}".strip()
    if (match := _FRACTION.fullmatch(text)) and int(match[2]) > 1:
        return Rating(_parse_number(match[1]), Scale(None, int(match[2])))
    if match := _PERCENTAGE.fullmatch(text):
        return Rating(_parse_number(match[1]), Scale(0, 100))
    if match := _BARE_NUMBER.fullmatch(text):
        return Rating(_parse_number(match[1]))
    filled_count = sum(map(text.count, "★⭐*"))
    if filled_count and not text.strip("★⭐*☆½ "):
        value = filled_count + text.count("½") / 2
        return Rating(value, Scale(None, len(text.replace(" ", ""))) if "☆" in text else None)
    return None


def parse_header_scale(name: str) -> Scale | None:
    """Return the scale that a column name such as "Rating (1-10)" or "Score out of 5" states."""
    text = name.lower()
    if (match := _HEADER_RANGE.search(text.replace("_", " ", 1))) and int(match[2]) > int(match[1]):
        return Scale(int(match[1]), int(match[2]))
    if (match := _HEADER_MAXIMUM.search(text)) and int(match[1]) > 1:
        return Scale(None, int(match[1]))
    return None


def _parse_number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))


@cache
def _load_rating_words() -> dict[str, Rating]:
    vocabulary = load_layouts()["ratings"]
    ratings = {word: Rating(level, WORD_SCALE) for level, words in enumerate(vocabulary["words"], 1) for word in words}
    ratings |= dict.fromkeys(vocabulary["thumbs_up"], Rating(1, THUMB_SCALE))
    return ratings | dict.fromkeys(vocabulary["thumbs_down"], Rating(0, THUMB_SCALE))

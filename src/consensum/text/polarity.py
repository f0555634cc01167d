"""The sign of a graded sentiment."""

NEUTRAL_THRESHOLD = 0.15


def classify_polarity(sentiment: float) -> int:
    """Return 1 or -1 by the sign of `sentiment`, or 0 if it is within `NEUTRAL_THRESHOLD` of zero."""
    if sentiment > NEUTRAL_THRESHOLD:
        return 1
    return -1 if sentiment < -NEUTRAL_THRESHOLD else 0

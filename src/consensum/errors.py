"""Exceptions that report a mistake in the input or the options."""

from collections.abc import Iterable
from difflib import get_close_matches

MAX_LISTED_NAMES = 20


class ConsensumError(Exception):
    """An error in the input or the options. The message names the cause and the fix."""


class InsufficientDataError(ConsensumError):
    """A component cannot be trained on the given splits. The pipeline skips it and logs the message."""


def suggest_name(unknown_name: str, known_names: Iterable[str]) -> str:
    """Return a sentence that offers the known name closest to `unknown_name`, or lists the known names."""
    names = list(known_names)
    if matches := get_close_matches(unknown_name, names, n=1):
        return f"Did you mean {matches[0]!r}?"
    ellipsis = ", ..." if len(names) > MAX_LISTED_NAMES else ""
    return f"Choose from: {', '.join(names[:MAX_LISTED_NAMES])}{ellipsis}."

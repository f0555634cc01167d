"""Parameters that several summarizers share."""

from dataclasses import dataclass

from consensum.config import Count


@dataclass(frozen=True, kw_only=True)
class ExtractsParameters:
    """The number of reviews passed to a decoder, and the length of an extractive summary."""

    count: Count = 5
    words: Count = 25

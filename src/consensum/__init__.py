"""Summaries of many reviews that people can trust."""

from consensum.errors import ConsensumError
lazy from consensum.api import summarize
lazy from consensum.options import Options
lazy from consensum.results import Aspect, Evidence, InputReport, Summary, Verdict
lazy from consensum.reviews.item import Item, Review

__all__ = [
    "Aspect",
    "ConsensumError",
    "Evidence",
    "InputReport",
    "Item",
    "Options",
    "Review",
    "Summary",
    "Verdict",
    "summarize",
]

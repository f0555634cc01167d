"""The column names and cell values of known exports, from `data/layouts.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from consensum.reviews.table import normalize_column_name

ROLES = ("text", "title", "pros", "cons", "item", "id", "rating", "date")
MAX_NAME_LENGTH = 300


@cache
def load_layouts() -> dict[str, Any]:
    """Return the content of `layouts.toml`."""
    return tomllib.loads(files(__package__).joinpath("data", "layouts.toml").read_text("utf-8"))


@cache
def compile_pattern(pattern: str) -> re.Pattern[str]:
    """Compile a pattern of `layouts.toml`, in which line breaks and their indentation are not significant."""
    return re.compile(re.sub(r"\n *", "", pattern))


@lru_cache(maxsize=4096)
def canonicalize_name(name: str) -> str:
    """Return the form of a column name that patterns match: "reviews.text" gives "reviewstext"."""
    names = load_layouts()["names"]
    segments = [normalize_column_name(segment) for segment in re.split(r"[./]", name[:MAX_NAME_LENGTH])]
    while len(segments) > 1 and segments[0] in names["containers"] and segments[1] != "label":
        segments.pop(0)
    if len(segments) > 1 and segments[-1] in names["wrappers"] and segments[-2] not in ("review", "reviews"):
        segments.pop()
    return "".join(segments)


def matches_name(pattern: str, name: str) -> bool:
    """Return True if `pattern` matches the whole canonical form of the column `name`."""
    return compile_pattern(pattern).fullmatch(canonicalize_name(name)) is not None


def find_tier(role: str, name: str) -> int | None:
    """Return the index of the first pattern of `role` that matches the column `name`, or None."""
    return next(
        (tier for tier, pattern in enumerate(load_layouts()["roles"][role]) if matches_name(pattern, name)), None
    )


def is_known_name(name: str) -> bool:
    """Return True if `name` is a column name of some role, and too short to be a review."""
    return len(name.split()) <= 6 and any(find_tier(role, name) is not None for role in ROLES)


def can_hold_text(name: str) -> bool:
    """Return False for replies, addresses, names and links."""
    return not matches_name(load_layouts()["names"]["never_text"], name)

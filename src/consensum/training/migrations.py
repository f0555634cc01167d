"""The stored format's version, and the migrations that bring older models up to it."""

from collections.abc import Callable
from typing import Any

FORMAT_VERSION = 1

# Takes a model's kind and the content of its JSON files, by file name, and updates that content in place.
type Migration = Callable[[str, dict[str, Any]], None]

# Keyed by the version that a migration reads. Raising FORMAT_VERSION requires an entry for the previous version.
MIGRATIONS: dict[int, Migration] = {}


def migrate_documents(kind: str, documents: dict[str, Any], version: int) -> None:
    """Update `documents` in place from format `version` to `FORMAT_VERSION`."""
    for source_version in range(version, FORMAT_VERSION):
        MIGRATIONS[source_version](kind, documents)

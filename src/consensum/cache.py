"""The user's cache directory."""

import os
from pathlib import Path

lazy import platformdirs


def get_cache_directory() -> Path:
    """Return `CONSENSUM_CACHE` if it is set, or else the platform's cache directory for this package."""
    return Path(os.environ.get("CONSENSUM_CACHE") or platformdirs.user_cache_dir("consensum"))

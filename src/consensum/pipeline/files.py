"""Reading, writing and hashing of stage outputs."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def write_text(path: Path, text: str) -> None:
    """Write `text` as UTF-8, creating parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def write_json(path: Path, value: Any) -> None:
    """Write `value` as indented JSON."""
    write_text(path, json.dumps(value, indent=1) + "\n")


def read_json(path: Path) -> Any:
    """Return the JSON value in `path`."""
    return json.loads(path.read_text("utf-8"))


def hash_files(paths: Iterable[Path]) -> str:
    """Return one SHA-256 of the content of `paths`, in order."""
    combined = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            combined.update(hashlib.file_digest(file, "sha256").digest())
    return combined.hexdigest()


def hash_directory(directory: Path) -> str:
    """Return one SHA-256 of the content of all files under `directory`."""
    return hash_files(sorted(path for path in directory.rglob("*") if path.is_file()))

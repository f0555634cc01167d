"""JSON and JSON lines."""

import json
import re
from pathlib import Path
from typing import Any

from consensum.errors import ConsensumError

_NON_SPACE = re.compile(r"\S")


def parse_json_values(text: str, path: Path) -> list[Any]:
    """Parse a sequence of JSON values. A single array gives its elements."""
    decoder = json.JSONDecoder(strict=False)
    values = []
    position = 0
    try:
        while match := _NON_SPACE.search(text, position):
            value, position = decoder.raw_decode(text, match.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise ConsensumError(f"{path} is not valid JSON at line {error.lineno}: {error.msg}.") from error
    except RecursionError as error:
        raise ConsensumError(f"{path} nests too deeply to be a table.") from error
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def extract_records(values: list[Any]) -> list[Any]:
    """Return `values`, or the array in an envelope such as `{"data": [...]}`."""
    if len(values) == 1 and isinstance(values[0], dict):
        arrays = [value for value in values[0].values() if isinstance(value, list)]
        if len(arrays) == 1:
            return arrays[0]
    return values

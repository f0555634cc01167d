"""Progress bars for long operations."""

import logging
from typing import Any

from tqdm import tqdm

log = logging.getLogger(__name__)


def create_progress_bar(task: str, total: int, unit: str) -> Any:
    """Return a bar that appears after two seconds, if INFO logging is enabled and stderr is a terminal."""
    disable = None if log.isEnabledFor(logging.INFO) else True
    return tqdm(desc=task, total=total, unit=f" {unit}", delay=2, leave=False, disable=disable)

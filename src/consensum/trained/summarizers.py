"""`load_summarizer` as the `entry.py` of format-1 MLflow models calls it.

Those models also import `consensum.options.Options` and `consensum.reviews.load.load_items`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from consensum.options import Options
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.summarizers import loading


def load_summarizer(model_directory: Path) -> Callable[[Sequence[Item], Options], list[Summary]]:
    """Return the stored summarizer as a function of items and options."""
    return partial(loading.run_summarizer, loading.load_summarizer(model_directory))

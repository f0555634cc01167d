"""The `loader_module` of logged MLflow models. This module's name is a released format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas

from consensum.options import Options
from consensum.reviews.load import load_items
from consensum.summarizers.loading import load_summarizer, run_summarizer
from consensum.summarizers.protocol import Summarizer


@dataclass(frozen=True)
class PyfuncSummarizer:
    """A summarizer behind the interface of `mlflow.pyfunc`."""

    summarizer: Summarizer

    def predict(self, model_input: pandas.DataFrame, params: dict[str, Any]) -> pandas.DataFrame:
        """Summarize a frame with a row for each item (`reviews`, `name`, `id`) or review (`text`, `item`)."""
        options = Options(focus=params["focus"] or None, words=int(params["words"]) or None)
        summaries = run_summarizer(self.summarizer, load_items(model_input), options)
        return pandas.DataFrame([{"item": summary.item, "summary": summary.summary} for summary in summaries])


def _load_pyfunc(data_path: str) -> PyfuncSummarizer:
    return PyfuncSummarizer(load_summarizer(Path(data_path)))

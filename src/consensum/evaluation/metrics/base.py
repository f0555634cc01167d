"""The base class of this package's `evaluate` modules. They are local classes, so they need no network."""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate


class ReferenceMetric(evaluate.Metric):
    """A metric of `predictions`, each with a list of `references`.

    Subclasses implement `_compute`. Its result has the corpus-level scores by name, and an array with one row for
    each prediction under the key "items".
    """

    def __init__(self) -> None:
        super().__init__(keep_in_memory=True)

    def _info(self) -> Any:
        string_feature = datasets.Value("string")
        features = datasets.Features({"predictions": string_feature, "references": datasets.List(string_feature)})
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)

    def __call__(self, predictions: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, Any]:
        """Return the result of `compute`, for any sequence types."""
        return self.compute(predictions=list(predictions), references=list(map(list, references)))

"""Constrained types for configuration fields. Pydantic enforces them when `params.yaml` is read."""

from typing import Annotated

from annotated_types import Ge, Gt, Lt

type Count = Annotated[int, Gt(0)]
type NonNegativeCount = Annotated[int, Ge(0)]
type Positive = Annotated[float, Gt(0)]
type NonNegative = Annotated[float, Ge(0)]
type Rate = Annotated[float, Ge(0), Lt(1)]

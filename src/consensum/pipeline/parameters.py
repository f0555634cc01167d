"""The parameters of `params.yaml`: the pipeline's sections, and validation of all sections."""

from dataclasses import dataclass, field, fields, is_dataclass, make_dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from annotated_types import Gt, MinLen
from pydantic import TypeAdapter, ValidationError

from consensum.config import Count, NonNegative, NonNegativeCount, Rate
from consensum.errors import ConsensumError, suggest_name
from consensum.opinions.config import OpinionsParameters
from consensum.options import DEFAULT_EPSILON, InputOptions, split_options
from consensum.project import Project
from consensum.registry import SUMMARIZERS, TRAINABLES
from consensum.summarizers.config import ExtractsParameters

SAMPLE_SOURCE = "sample"
DEFAULT_SYSTEMS = (
    *("fixed-sentence", "random-snippet", "coverage", "lexrank", "opinosis"),
    *(name for name in SUMMARIZERS if name in TRAINABLES),
)


@dataclass(frozen=True, kw_only=True)
class DataParameters:
    """The source of reviews, and how it is read and split."""

    source: str = SAMPLE_SOURCE
    dev_share: Rate = 0.1
    test_share: Rate = 0.1
    text_columns: tuple[str, ...] = ()
    item_column: str | None = None
    id_column: str | None = None
    rating_column: str | None = None
    date_column: str | None = None
    pros_column: str | None = None
    cons_column: str | None = None
    rating_scale: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    since: int | str | date | None = None
    until: int | str | date | None = None

    def build_input_options(self) -> InputOptions:
        """Return the parameters that are also options of `summarize`."""
        input_options, _ = split_options(vars(self) | {"text_column": self.text_columns})
        return input_options


@dataclass(frozen=True, kw_only=True)
class CustomizationParameters:
    """The number of test items in the customization study."""

    items: NonNegativeCount = 100


@dataclass(frozen=True, kw_only=True)
class EvaluationParameters:
    """Scoring on the test split."""

    against: str = "fixed-sentence"
    judged_items: NonNegativeCount = 50


@dataclass(frozen=True, kw_only=True)
class GateParameters:
    """Promotion to champion."""

    challengers: tuple[str, ...] = ("consensus-writer", "condense-abstract-salient", "condense-abstract")
    items: Annotated[int, Gt(1)] = 100
    significance: Rate = 0.05


@dataclass(frozen=True, kw_only=True)
class CoverageParameters:
    """The coverage paper's experiments."""

    epsilon: NonNegative = DEFAULT_EPSILON
    k: Annotated[tuple[Count, ...], MinLen(1)] = (3, 5, 10, 15, 20)


@dataclass(frozen=True, kw_only=True)
class SolversParameters:
    """The comparison of solvers."""

    backend: Literal["auto", "gurobi", "highs"] = "auto"
    items: Count = 5
    max_reviews: Count = 50


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """The sections that stages read. Instances also have the sections of every registered component."""

    seed: NonNegativeCount = 0
    device: Literal["auto", "cpu", "cuda"] = "auto"
    ranks: Count = 1
    scheduler: str | None = None
    data: DataParameters = field(default_factory=DataParameters)
    systems: tuple[str, ...] = DEFAULT_SYSTEMS
    own_systems: tuple[str, ...] = ()
    extracts: ExtractsParameters = field(default_factory=ExtractsParameters)
    opinions: OpinionsParameters = field(default_factory=OpinionsParameters)
    customization: CustomizationParameters = field(default_factory=CustomizationParameters)
    evaluation: EvaluationParameters = field(default_factory=EvaluationParameters)
    gate: GateParameters = field(default_factory=GateParameters)
    coverage: CoverageParameters = field(default_factory=CoverageParameters)
    solvers: SolversParameters = field(default_factory=SolversParameters)

    def build_config(self, component: str) -> Any:
        """Return the config of a trainable component, filled with its sections."""
        config_class = TRAINABLES[component].load_config_class()
        return config_class(**{section.name: getattr(self, section.name) for section in fields(config_class)})


def list_config_sections(component: str, *, with_inference: bool) -> list[str]:
    """Return the sections in the config of `component`; none if it is not a registered trainable."""
    if component not in TRAINABLES:
        return []
    sections = fields(TRAINABLES[component].load_config_class())
    return [section.name for section in sections if with_inference or not section.metadata.get("inference")]


@cache
def build_schema() -> Any:
    """Return the subclass of `Parameters` that has a field for each section of each registered component."""
    sections: dict[str, Any] = {
        section.name: section.type for entry in TRAINABLES.values() for section in fields(entry.load_config_class())
    }
    extra_fields = [(name, section, field(default_factory=section)) for name, section in sections.items()]
    return make_dataclass("AllParameters", extra_fields, bases=(Parameters,), frozen=True, kw_only=True)


def list_parameter_names() -> list[str]:
    """Return the dotted name of every parameter."""
    names = []
    for section in fields(build_schema()):
        if is_dataclass(section.type):
            names += [f"{section.name}.{parameter.name}" for parameter in fields(section.type)]
        else:
            names.append(section.name)
    return names


def load_parameters(project: Project) -> Parameters:
    """Read and validate the project's `params.yaml`."""
    try:
        document = yaml.safe_load(project.params_path.read_text("utf-8"))
    except yaml.YAMLError as error:
        raise ConsensumError(f"params.yaml is not valid YAML: {error}") from error
    return parse_parameters(document or {}, project)


def parse_parameters(document: Any, project: Project) -> Parameters:
    """Validate the content of `params.yaml`. A missing parameter takes its default."""
    data = document.get("data") if isinstance(document, dict) else None
    source = data.get("source", SAMPLE_SOURCE) if isinstance(data, dict) else SAMPLE_SOURCE
    variant = "sample" if Path(str(source)) == Path(SAMPLE_SOURCE) else "full"
    resolved = _resolve_variants(document, "", variant, list_parameter_names())
    try:
        params = TypeAdapter(build_schema()).validate_python(resolved)
    except ValidationError as error:
        first_error = error.errors()[0]
        name = ".".join(map(str, first_error["loc"]))
        raise ConsensumError(f"Parameter {name}: {first_error['msg']}, got {first_error['input']!r}.") from error
    _validate_references(params, project)
    return params


def _resolve_variants(value: Any, name: str, variant: str, known_names: list[str]) -> Any:
    """Replace each `{sample: a, full: b}` by its `variant`, and reject unknown names."""
    if name and not any(f"{known_name}.".startswith(f"{name}.") for known_name in known_names):
        raise ConsensumError(f"There is no parameter {name!r}. {suggest_name(name, known_names)}")
    if isinstance(value, dict) and value.keys() == {"sample", "full"}:
        value = value[variant]
    if isinstance(value, dict):
        return {
            key: _resolve_variants(child, f"{name}.{key}".lstrip("."), variant, known_names)
            for key, child in value.items()
        }
    is_empty_section = value is None and name not in known_names
    return {} if is_empty_section else value


def _validate_references(params: Parameters, project: Project) -> None:
    params.data.build_input_options()  # validates the dates and the scale
    if params.data.dev_share + params.data.test_share >= 1:
        raise ConsensumError("data.dev_share and data.test_share must add up to less than 1.")
    for parameter, names, known_names in (
        ("systems", params.systems, [*SUMMARIZERS]),
        ("gate.challengers", params.gate.challengers, [*SUMMARIZERS, *params.own_systems]),
    ):
        for name in names:
            if name not in known_names:
                raise ConsensumError(
                    f"Parameter {parameter}: unknown system {name!r}. {suggest_name(name, known_names)}"
                )
    for path in (project.root / params.data.source, *map(project.get_system_path, params.own_systems)):
        if not path.exists():
            raise ConsensumError(f"params.yaml names {path}, which does not exist.")

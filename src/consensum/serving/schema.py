"""The body of `POST /summarize` and the query of `POST /report`, generated from the option declarations."""

from dataclasses import fields
from typing import Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, StrictBool, create_model

from consensum.options import InputOptions, Options, list_option_specs
from consensum.serving.uploads import DEFAULT_FILE_STEM

MAX_LENGTH_BY_OPTION = {"focus": 1000}


class BaseRequest(BaseModel):
    """The fields of a request that are not options."""

    model_config = ConfigDict(extra="forbid")

    reviews: list[str | dict[str, Any]] | dict[str, Any] = Field(
        description="Texts, rows of reviews, rows of items, or the response of a review API"
    )
    model: StrictBool = Field(default=False, description="Use the server's trained model")

    @property
    def option_values(self) -> dict[str, Any]:
        """The other fields, as keyword arguments of `InputOptions` and `Options`."""
        return self.model_dump(exclude=set(BaseRequest.model_fields))


def _build_option_fields(options_class: Any) -> dict[str, Any]:
    """Return a pydantic field definition for each option that a request may set."""
    annotations = get_type_hints(options_class)
    defaults = {option.name: option.default for option in fields(options_class)}
    definitions = {}
    for name, spec in list_option_specs(options_class).items():
        if not spec.http:
            continue
        annotation = annotations[name]
        schema: dict[str, Any] = {}
        if spec.http_choices:
            annotation = Literal[*spec.http_choices]
        elif spec.choices:
            schema["enum"] = list(spec.choices)  # documented only: `Options` validates it and suggests a name
        field = Field(
            defaults[name], description=spec.help, max_length=MAX_LENGTH_BY_OPTION.get(name), json_schema_extra=schema
        )
        definitions[name] = (annotation, field)
    return definitions


SummarizeRequest = create_model(
    "SummarizeRequest",
    __base__=BaseRequest,
    __doc__="The options are those of `consensum summarize`. None of them names a file or a model.",
    **_build_option_fields(InputOptions),
    **_build_option_fields(Options),
)

ReportQuery = create_model(
    "ReportQuery",
    name=(str, Field(DEFAULT_FILE_STEM, description="The file's name, which gives its format and a default item name")),
    model=(bool, Field(False, description="Use the server's trained model")),
    focus=_build_option_fields(Options)["focus"],
    **_build_option_fields(InputOptions),
)

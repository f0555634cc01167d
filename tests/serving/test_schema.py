import pytest
from pydantic import ValidationError

from consensum.options import InputOptions, Options, split_options
from consensum.serving.schema import SummarizeRequest


def test_request_exposes_only_http_options_with_their_defaults():
    input_options, option_values = split_options(SummarizeRequest(reviews=["Good."]).option_values)
    assert input_options == InputOptions()
    assert option_values.keys() == {"method", "focus", "k", "words", "unit", "epsilon", "solver"}
    assert Options(**option_values) == Options()


def test_request_schema_documents_choices_and_help():
    properties = SummarizeRequest.model_json_schema()["properties"]
    assert properties["solver"]["enum"] == ["auto", "exact", "greedy"]
    assert "coverage" in properties["method"]["enum"]
    assert all(field_schema["description"] for field_schema in properties.values())


@pytest.mark.parametrize(
    "fields", [{"solver": "ilp"}, {"focus": "a" * 1001}, {"model": "true"}, {"epsilon": "x"}, {"scheduler": "x"}]
)
def test_request_rejects_invalid_field(fields):
    with pytest.raises(ValidationError):
        SummarizeRequest(reviews=["Good."], **fields)

"""The mapping between parameters and the stored keys of an ABSTRACT model's `use.json`."""

from collections.abc import Mapping
from typing import Any

from consensum.summarizers.condense_abstract.config import DecodingParameters, FocusParameters


def serialize_settings(decoding: DecodingParameters, focus: FocusParameters | None) -> dict[str, Any]:
    """Return the content of `use.json`. `focus` is None for a model without CONDENSE."""
    settings: dict[str, Any] = {
        "decoding": {
            "beam_size": decoding.beam_size,
            "min_length": decoding.min_length,
            "max_length": decoding.max_length,
            "length_penalty": decoding.length_penalty,
            "block_ngrams": decoding.block_ngrams,
        }
    }
    if focus is not None:
        settings["focus"] = {"background_reviews": focus.background_reviews, "share": focus.share}
    return settings


def read_decoding(settings: Mapping[str, Any]) -> DecodingParameters:
    """Return the stored decoding parameters."""
    section = settings["decoding"]
    return DecodingParameters(
        beam_size=section["beam_size"],
        min_length=section["min_length"],
        max_length=section["max_length"],
        length_penalty=section["length_penalty"],
        block_ngrams=section["block_ngrams"],
    )


def read_focus(settings: Mapping[str, Any]) -> FocusParameters:
    """Return the stored focus parameters, or the defaults for a model that stores and uses none."""
    if (section := settings.get("focus")) is None:
        return FocusParameters()
    return FocusParameters(background_reviews=section["background_reviews"], share=section["share"])

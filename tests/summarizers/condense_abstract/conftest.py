"""A tiny trained model of every class in the package."""

import json
from dataclasses import replace

import pytest

from consensum.registry import TRAINABLES
from consensum.summarizers.condense_abstract.config import (
    AbstractConfig,
    AbstractParameters,
    BackgroundConfig,
    BackgroundParameters,
    CondenseParameters,
    DecodingParameters,
    VocabularyParameters,
)
from consensum.training.protocol import Splits
from tests.helpers import load_sample, make_training_context


@pytest.fixture(scope="package")
def splits():
    """The smallest splits that the components accept."""
    return Splits(train=load_sample("train")[:20], dev=load_sample("dev")[:3])


@pytest.fixture(scope="package")
def config():
    """Parameters that train each component in a fraction of a second."""
    return AbstractConfig(
        vocabulary=VocabularyParameters(dimensions=6, epochs=2),
        condense=CondenseParameters(hidden=8, checks_per_epoch=1),
        abstract=AbstractParameters(epochs=1),
        decoding=DecodingParameters(beam_size=2, min_length=8, max_length=12),
    )


@pytest.fixture(scope="package")
def weights_directory(tmp_path_factory, splits, config):
    """The saved components that the summarizers require, except SummaRuNNer."""
    context = make_training_context(tmp_path_factory.mktemp("components"))
    component_configs = {
        "vocabulary": config,
        "condense": config,
        "background": BackgroundConfig(background=BackgroundParameters(pool=30)),
        "regress": TRAINABLES["regress"].load_config_class()(),
    }
    for name, component_config in component_configs.items():
        TRAINABLES[name].load_class().train(splits, component_config, context).save(context.weights_directory / name)
    return context.weights_directory


@pytest.fixture
def train_summarizer(tmp_path, splits, config, weights_directory):
    """A function that trains a class with the given config sections, and saves it to `tmp_path / "model"`."""
    context = replace(make_training_context(tmp_path), weights_directory=weights_directory)
    extracts = {item.id: [0, 1] for item in (*splits.train, *splits.dev)}
    (context.extracts_directory / "regress.json").write_text(json.dumps(extracts), encoding="utf-8")

    def train(summarizer_class, **sections):
        summarizer_config = replace(config, **sections)
        summarizer = summarizer_class.train(splits, summarizer_config, context)
        summarizer.save(tmp_path / "model")
        summarizer_class.save_inference_settings(tmp_path / "model", summarizer_config, weights_directory)
        return summarizer

    return train

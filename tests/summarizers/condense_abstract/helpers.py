"""Small items and untrained networks for the tests of Condense-Abstract."""

from dataclasses import replace

import numpy as np
import torch

from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.condense_abstract.abstract import Abstract, AbstractModelConfig
from consensum.summarizers.condense_abstract.condense import Condense
from consensum.summarizers.condense_abstract.features import FeatureBuilder
from consensum.summarizers.condense_abstract.vocabulary import Vocabulary
from consensum.text.tokens import tokenize
from tests.helpers import load_sample

CPU = torch.device("cpu")
EMBEDDING_SIZE = 6
HIDDEN_SIZE = 8
ITEMS = [replace(item, reviews=item.reviews[: 3 + index]) for index, item in enumerate(load_sample("dev")[:7])]
SUMMARIES = [tokenize(item.references[0], item.name) for item in ITEMS]
VOCABULARY = Vocabulary.build(
    reviews=[*tokenize_reviews(item) for item in ITEMS], summaries=SUMMARIES, size=60, summary_min_count=3
)
MODEL_CONFIG = AbstractModelConfig(
    vocabulary_size=len(VOCABULARY),
    generated_size=VOCABULARY.generated_size,
    embedding_size=EMBEDDING_SIZE,
    hidden_size=HIDDEN_SIZE,
    uses_condense=True,
    uses_extracts=False,
    uses_copy=True,
    uses_attentive_pooling=True,
    uses_word_counts=True,
)


def create_condense(seed=0):
    """Return CONDENSE with random weights."""
    torch.manual_seed(seed)
    return Condense.create(vocabulary=VOCABULARY, dimensions=EMBEDDING_SIZE, hidden=HIDDEN_SIZE)


def create_models(config=MODEL_CONFIG, seed=0):
    """Return a feature builder and an ABSTRACT network, both with random weights."""
    condense = create_condense(seed=seed)
    builder = FeatureBuilder(vocabulary=VOCABULARY, condense=condense if config.uses_condense else None)
    return builder, Abstract(config).eval()


def run_reference_lstm(lstm, inputs, initial_state):
    """Return the hidden states of `lstm` over `inputs`, computed in NumPy. `initial_state` is both h and c."""
    input_weights, hidden_weights, input_bias, hidden_bias = (weight.detach().numpy() for weight in lstm.parameters())
    hidden = initial_state
    cell = initial_state
    states = []
    for vector in inputs:
        gates = input_weights @ vector + hidden_weights @ hidden + input_bias + hidden_bias
        input_gate, forget_gate, candidate, output_gate = np.split(gates, 4)
        cell = cell / (1 + np.exp(-forget_gate)) + np.tanh(candidate) / (1 + np.exp(-input_gate))
        hidden = np.tanh(cell) / (1 + np.exp(-output_gate))
        states.append(hidden)
    return np.array(states)

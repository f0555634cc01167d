import math

import numpy as np
import pytest
import torch

from consensum.summarizers.condense_abstract.autoencoder import Autoencoder
from consensum.summarizers.condense_abstract.config import CondenseParameters
from consensum.summarizers.condense_abstract.vocabulary import END, START
from tests.summarizers.condense_abstract.helpers import VOCABULARY, create_condense, run_reference_lstm


def test_reconstruction_loss_matches_reference_lstm():
    condense = create_condense()
    parameters = CondenseParameters(dropout=0.0, softmax="full")
    model = Autoencoder(condense.network, parameters=parameters, word_counts=-torch.arange(len(VOCABULARY)))
    texts = [[7, 9, 11], [8]]
    expected_loss = 0
    for ids in texts:
        encoding = condense.encode_texts([[VOCABULARY.words[word_id] for word_id in ids]])[0].numpy()
        embedded = condense.embeddings.numpy()[[START, *ids]]
        states = run_reference_lstm(model.decoder, inputs=embedded, initial_state=encoding)
        exp_logits = np.exp(states @ model.output.weight.detach().numpy().T + model.output.bias.detach().numpy())
        for row, target_id in zip(exp_logits, [*ids, END], strict=True):
            expected_loss -= math.log(row[target_id] / row.sum())
    loss, token_count = model(texts)
    assert loss.item() == pytest.approx(expected_loss, rel=1e-5)
    assert token_count == 6

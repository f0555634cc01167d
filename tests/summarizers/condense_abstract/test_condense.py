import random

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.condense_abstract.condense import Condense
from tests.summarizers.condense_abstract.helpers import (
    HIDDEN_SIZE,
    ITEMS,
    VOCABULARY,
    create_condense,
    create_models,
    run_reference_lstm,
)


def test_condense_reviews_matches_reference_lstm():
    condense = create_condense()
    encoder = condense.network.encoder
    reviews = [["the", "bass", "the", "zzz"], ["the"]]
    condensed = condense.condense_reviews(reviews)
    initial_state = np.zeros(HIDDEN_SIZE // 2)
    token_encodings = []
    for review, review_encoding in zip(reviews, condensed.review_encodings, strict=True):
        embedded = condense.embeddings.numpy()[VOCABULARY.encode(review)]
        forward = run_reference_lstm(encoder.left_to_right, inputs=embedded, initial_state=initial_state)
        backward = run_reference_lstm(encoder.right_to_left, inputs=embedded[::-1], initial_state=initial_state)[::-1]
        assert review_encoding.numpy() == pytest.approx([*forward[-1], *backward[0]], abs=1e-5)
        token_encodings += list(np.hstack([forward, backward]))
    assert condensed.words == ["bass", "the", "zzz"]
    expected = (token_encodings[0] + token_encodings[2] + token_encodings[4]) / 3
    assert condensed.word_encodings[1].numpy() == pytest.approx(expected, abs=1e-5)


def test_encodings_do_not_depend_on_review_order():
    builder, network = create_models()
    reviews = tokenize_reviews(ITEMS[-1])
    original = builder.condense.condense_reviews(reviews)
    shuffled = builder.condense.condense_reviews(random.Random(0).sample(reviews, k=len(reviews)))
    review_counts = torch.tensor([len(reviews)])
    assert_close(original.word_encodings, shuffled.word_encodings)
    assert_close(
        network.fuse_reviews(original.review_encodings[None], review_counts=review_counts),
        network.fuse_reviews(shuffled.review_encodings[None], review_counts=review_counts),
    )


def test_load_restores_saved_model(tmp_path):
    condense = create_condense()
    condense.save(tmp_path)
    loaded = Condense.load(tmp_path, device="cpu")
    reviews = tokenize_reviews(ITEMS[0])
    assert (loaded.hidden, loaded.device.type) == (HIDDEN_SIZE, "cpu")
    assert torch.equal(loaded.encode_texts(reviews), condense.encode_texts(reviews))

from copy import deepcopy

import pytest
import torch

from benchmarks.plain_model import PlainModel
from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.condense_abstract.config import DecodingParameters
from consensum.summarizers.condense_abstract.generation import generate_ids
from tests.summarizers.condense_abstract.helpers import ITEMS, VOCABULARY, create_models

DECODING = DecodingParameters(beam_size=3, min_length=2, max_length=9, length_penalty=1.0, block_ngrams=2)


@pytest.mark.parametrize("seed", range(3))
def test_batched_search_matches_plain_search(seed):
    builder, network = create_models(seed=seed)
    network.w_g.weight.data *= 20  # avoids near ties
    plain_model = PlainModel(condense=builder.condense, network=network).eval()
    sources = [builder.build_source(item) for item in ITEMS]
    sequences = generate_ids(network, sources, parameters=DECODING)
    summaries = [source.decode_ids(ids, vocabulary=VOCABULARY) for source, ids in zip(sources, sequences, strict=True)]
    assert summaries == [plain_model.generate_summary(tokenize_reviews(item), parameters=DECODING) for item in ITEMS]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_cuda_output_matches_cpu_output():
    builder, network = create_models()
    sources = [builder.build_source(item) for item in ITEMS]
    expected = generate_ids(network, sources, parameters=DECODING)
    assert generate_ids(deepcopy(network).cuda(), sources, parameters=DECODING) == expected

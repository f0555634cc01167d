import pytest
import torch

from consensum.summarizers.condense_abstract.beam import run_beam_search
from consensum.summarizers.condense_abstract.config import DecodingParameters
from consensum.summarizers.condense_abstract.vocabulary import END, START
from tests.summarizers.condense_abstract.helpers import CPU


@pytest.mark.parametrize(("beam_size", "expected"), [(1, [4]), (2, [5])])
def test_beam_search_finds_sequence_that_greedy_search_misses(beam_size, expected):
    transitions = torch.zeros(7, 7)
    transitions[START, [4, 5]] = torch.tensor([0.6, 0.4])
    transitions[4, [END, 6]] = torch.tensor([0.55, 0.45])
    transitions[5, END] = 1
    transitions[6, END] = 0.1
    parameters = DecodingParameters(beam_size=beam_size, min_length=1, max_length=5, length_penalty=0.0, block_ngrams=0)
    sequences = run_beam_search(
        lambda last_ids, _: transitions[last_ids], item_count=1, parameters=parameters, device=CPU
    )
    assert sequences == [expected]


def test_beam_search_blocks_repetition():
    frequent_id = 5
    other_frequent_id = 6
    rare_id = 30
    probabilities = torch.zeros(32)
    probabilities[[rare_id, frequent_id, other_frequent_id, END]] = torch.tensor([0.5, 0.3, 0.19, 0.01])
    parameters = DecodingParameters(beam_size=1, min_length=4, max_length=4, length_penalty=0.0, block_ngrams=3)
    sequences = run_beam_search(
        lambda last_ids, _: probabilities.repeat(*last_ids.shape, 1), item_count=1, parameters=parameters, device=CPU
    )
    assert sequences == [[rare_id, frequent_id, other_frequent_id, frequent_id]]

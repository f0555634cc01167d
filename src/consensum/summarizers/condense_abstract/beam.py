"""Batched beam search. B is the number of items and K is the beam size."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from consensum.summarizers.condense_abstract.config import DecodingParameters
from consensum.summarizers.condense_abstract.vocabulary import END, PAD, START, UNKNOWN

# Takes each beam's last id [B, K] and the index of its parent beam [B, K]. Returns probabilities [B, K, ids].
type StepFunction = Callable[[Tensor, Tensor], Tensor]

REPEATABLE_ID_COUNT = 25  # ids are in order of frequency, so the first are punctuation and function words
MIN_END_PROBABILITY = 1e-30  # keeps the score finite when a sequence must end


class _Hypothesis(NamedTuple):
    score: float
    ids: list[int]


class _Candidates(NamedTuple):
    """The extensions of each item's beams, best first. Each field is [B, candidates]."""

    log_probabilities: Tensor
    parents: Tensor
    ids: Tensor


def run_beam_search(
    predict_next: StepFunction, item_count: int, parameters: DecodingParameters, device: torch.device
) -> list[list[int]]:
    """Return each item's best finished sequence, by log probability over length ** `length_penalty`.

    An item is done when `beam_size` of its sequences have finished, so the rest of the batch does not affect it.
    """
    beam_size = parameters.beam_size
    rows = torch.arange(item_count, device=device)[:, None]
    sequences = torch.full((item_count, beam_size, 1), START, device=device)
    beam_scores = torch.full((item_count, beam_size), -torch.inf, device=device)
    beam_scores[:, 0] = 0
    parents = torch.zeros(item_count, beam_size, dtype=torch.long, device=device)
    finished: list[list[_Hypothesis]] = [[] for _ in range(item_count)]
    for length in range(parameters.max_length + 1):
        probabilities = predict_next(sequences[..., -1], parents)
        _apply_constraints(probabilities, sequences, length, parameters)
        candidates = _rank_candidates(probabilities, beam_scores)
        is_end = candidates.ids == END
        for row, rank in (is_end & candidates.log_probabilities.isfinite())[:, :beam_size].nonzero().tolist():
            if len(finished[row]) < beam_size:
                score = candidates.log_probabilities[row, rank].item() / (length + 1) ** parameters.length_penalty
                ids = sequences[row, candidates.parents[row, rank], 1:].tolist()
                finished[row].append(_Hypothesis(score, ids))
        if all(len(hypotheses) >= beam_size for hypotheses in finished):
            break
        beam_scores, kept_ranks = candidates.log_probabilities.masked_fill(is_end, -torch.inf).topk(beam_size)
        parents = candidates.parents.gather(1, kept_ranks)
        sequences = torch.cat([sequences[rows, parents], candidates.ids.gather(1, kept_ranks)[..., None]], -1)
    return [max(hypotheses).ids if hypotheses else [] for hypotheses in finished]


def _apply_constraints(probabilities: Tensor, sequences: Tensor, length: int, parameters: DecodingParameters) -> None:
    """Set to 0 the probability of each id that may not follow `sequences`, which have `length` ids after START."""
    end_probabilities = probabilities[..., END].clamp(min=MIN_END_PROBABILITY)
    probabilities[..., [PAD, UNKNOWN, START]] = 0
    if parameters.block_ngrams:
        _block_repetition(probabilities, sequences, parameters.block_ngrams)
    if length == parameters.max_length:
        probabilities.zero_()
    can_end = length >= min(parameters.min_length, parameters.max_length)
    probabilities[..., END] = end_probabilities if can_end else 0


def _block_repetition(probabilities: Tensor, sequences: Tensor, ngram_size: int) -> None:
    # N-gram blocking alone allows "than than" and "a predictable and predictable film".
    probabilities.scatter_(-1, sequences[..., -1:], 0)
    probabilities.scatter_(-1, sequences.masked_fill(sequences < REPEATABLE_ID_COUNT, PAD), 0)
    length = sequences.shape[-1]
    if length < ngram_size:
        return
    ngrams = sequences.unfold(-1, ngram_size, 1)  # [B, K, length - ngram_size + 1, ngram_size]
    has_same_prefix = (ngrams[..., :-1] == sequences[..., None, length - ngram_size + 1 :]).all(-1)
    probabilities.scatter_(-1, ngrams[..., -1].masked_fill(~has_same_prefix, PAD), 0)


def _rank_candidates(probabilities: Tensor, beam_scores: Tensor) -> _Candidates:
    # At most one extension of a beam is END, so only its best K + 1 can be kept or finish.
    count_per_beam = min(beam_scores.shape[1] + 1, probabilities.shape[-1])
    top_probabilities, top_ids = probabilities.topk(count_per_beam)
    scores = (beam_scores[..., None] + top_probabilities.log()).flatten(1)
    sorted_scores, order = scores.sort(descending=True, stable=True)
    return _Candidates(sorted_scores, parents=order // count_per_beam, ids=top_ids.flatten(1).gather(1, order))

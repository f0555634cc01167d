"""Condense-Abstract in plain PyTorch, written directly from the paper's equations.

It is the speed baseline, and the reference against which the optimized model is tested. It starts from that
model's weights. Items are batched, and CONDENSE runs under `no_grad` on packed sequences.
"""

from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, pad_sequence

from consensum.summarizers.condense_abstract.beam import REPEATABLE_ID_COUNT
from consensum.summarizers.condense_abstract.vocabulary import END, PAD, START, UNKNOWN


class PlainMemory(NamedTuple):
    """The padded word encodings of a batch, with their attention keys and extended ids."""

    values: Tensor
    keys: Tensor
    padding_bias: Tensor  # minus infinity on padding
    extended_ids: Tensor


class Hypothesis(NamedTuple):
    """A partial or finished sequence of extended ids."""

    score: float
    ids: list[int]


class PlainModel(nn.Module):
    """A trainable copy of `network`, with a frozen copy of `condense`."""

    def __init__(self, condense, network):
        super().__init__()
        hidden_size = condense.hidden
        self.vocabulary = condense.vocabulary
        self.review_embedding = deepcopy(condense.network.embedding).requires_grad_(False)
        self.bilstm = _create_bilstm(condense.network.encoder).requires_grad_(False)
        network = deepcopy(network)
        self.w_p = nn.Parameter(network.pooling.weight.detach().view(hidden_size, hidden_size, hidden_size))
        self.embedding = network.embedding
        self.decoder = network.decoders[0]
        self.dropout = network.dropout
        self.w_n = network.w_n
        self.w_h = network.w_h
        self.w_s = network.w_s
        self.v = network.v
        self.w_g = network.w_g
        self.gate = network.gate

    @torch.no_grad()
    def encode_texts(self, texts):
        """Return the encodings of all tokens and of each text (Eq. 1 to 4)."""
        embedded = [self.review_embedding(torch.tensor(self.vocabulary.encode(text))) for text in texts]
        packed_states, (final_states, _) = self.bilstm(pack_sequence(embedded, enforce_sorted=False))
        states, lengths = pad_packed_sequence(packed_states, batch_first=True)
        mask = torch.arange(states.shape[1]) < lengths[:, None]
        return states[mask], torch.cat([final_states[0], final_states[1]], -1)

    def encode_items(self, items):
        """Return d', the memory and each item's extended vocabulary (Eq. 8 to 11). An item is its tokenized reviews."""
        review_encodings = []
        word_encodings = []
        extended_ids = []
        extended_vocabularies = []
        for reviews in items:
            token_encodings, encodings = self.encode_texts(reviews)
            words, fused_words = self._fuse_words(reviews, token_encodings)
            extended_vocabulary = self._extend_vocabulary(words)
            review_encodings.append(encodings)
            word_encodings.append(fused_words)
            extended_ids.append(torch.tensor([extended_vocabulary[word] for word in words]))
            extended_vocabularies.append(extended_vocabulary)
        queries = torch.stack([encodings.mean(0) for encodings in review_encodings])
        query_matrices = torch.einsum("ajk,bk->baj", self.w_p, queries)
        fused = [
            ((encodings @ matrix).softmax(0) * encodings).sum(0)
            for encodings, matrix in zip(review_encodings, query_matrices, strict=True)
        ]
        values = pad_sequence(word_encodings, batch_first=True)
        zeros = [torch.zeros(len(encodings)) for encodings in word_encodings]
        padding_bias = pad_sequence(zeros, batch_first=True, padding_value=-torch.inf)
        memory = PlainMemory(values, self.w_h(values), padding_bias, pad_sequence(extended_ids, batch_first=True))
        return torch.stack(fused), memory, extended_vocabularies

    def predict_next(self, input_ids, lstm_state, memory):
        """Return the probabilities of the next extended id, and the new LSTM state (Eq. 12 to 19)."""
        embedded = self.dropout(self.embedding(input_ids))
        output, lstm_state = self.decoder(embedded[:, None], lstm_state)
        attention = (torch.tanh(memory.keys + self.w_s(output)) @ self.v + memory.padding_bias).softmax(-1)
        features = self.dropout(torch.cat([output, attention[:, None] @ memory.values], -1)[:, 0])
        gate = self.gate(torch.cat([features, embedded], -1)).sigmoid()
        generated = nn.functional.pad(gate * self.w_g(features).softmax(-1), (0, memory.values.shape[1]))
        return generated.scatter_add(1, memory.extended_ids, (1 - gate) * attention), lstm_state

    def compute_losses(self, items, summaries, negatives):
        """Return the summed losses of Eq. 20 and 21. `negatives` has five tokenized summaries for each item."""
        fused, memory, extended_vocabularies = self.encode_items(items)
        input_rows = [torch.tensor([START, *self.vocabulary.encode(summary)]) for summary in summaries]
        target_rows = [
            torch.tensor([*(extended_vocabulary.get(word, UNKNOWN) for word in summary), END])
            for summary, extended_vocabulary in zip(summaries, extended_vocabularies, strict=True)
        ]
        input_ids = pad_sequence(input_rows, batch_first=True)
        target_ids = pad_sequence(target_rows, batch_first=True)
        lstm_state = (fused[None], fused[None])
        likelihood_loss = 0
        for step in range(input_ids.shape[1]):
            probabilities, lstm_state = self.predict_next(input_ids[:, step], lstm_state, memory)
            log_probabilities = (probabilities.gather(1, target_ids[:, step, None])[:, 0] + 1e-12).log()
            likelihood_loss = likelihood_loss - (log_probabilities * (target_ids[:, step] != PAD)).sum()
        _, positive_encodings = self.encode_texts(summaries)
        _, negative_encodings = self.encode_texts([*item_negatives for item_negatives in negatives])
        positive_scores = (fused * positive_encodings).sum(-1, keepdim=True)
        negative_scores = (fused[:, None] * negative_encodings.view(len(items), -1, fused.shape[1])).sum(-1)
        return likelihood_loss, (1 - positive_scores + negative_scores).clamp(min=0).sum()

    @torch.no_grad()
    def apply_max_norm(self, max_norm):
        """Scale down each unit whose incoming weights have a norm above `max_norm`."""
        for name, weight in self.named_parameters():
            if weight.requires_grad and weight.ndim > 1 and "embedding" not in name:
                weight.view(-1, weight.shape[-1]).renorm_(2, 0, max_norm)

    @torch.no_grad()
    def generate_summary(self, reviews, parameters):
        """Return the tokens of one item's summary, by beam search with the beams as a batch."""
        fused, memory, (extended_vocabulary,) = self.encode_items([reviews])
        words = list(extended_vocabulary)
        beam_size = parameters.beam_size
        beams = [Hypothesis(0.0, [START])]
        finished = []
        lstm_state = (fused[None], fused[None])
        for length in range(parameters.max_length + 1):
            input_ids = torch.tensor(self.vocabulary.encode(words[beam.ids[-1]] for beam in beams))
            beam_memory = PlainMemory(*(tensor.expand(len(beams), *tensor.shape[1:]) for tensor in memory))
            probabilities, lstm_state = self.predict_next(input_ids, lstm_state, beam_memory)
            scores = _score_extensions(probabilities, beams, length, parameters)
            top_scores, top_indices = scores.ravel().topk(2 * beam_size)
            next_beams = []
            parents = []
            for rank, (score, index) in enumerate(zip(top_scores.tolist(), top_indices.tolist(), strict=True)):
                if score == -torch.inf:
                    break
                parent, next_id = divmod(index, scores.shape[1])
                if next_id == END and rank < beam_size and len(finished) < beam_size:
                    normalized_score = score / (length + 1) ** parameters.length_penalty
                    finished.append(Hypothesis(normalized_score, beams[parent].ids[1:]))
                elif next_id != END and len(next_beams) < beam_size:
                    next_beams.append(Hypothesis(score, [*beams[parent].ids, next_id]))
                    parents.append(parent)
            if len(finished) == beam_size or not next_beams:
                break
            beams = next_beams
            lstm_state = tuple(tensor[:, parents] for tensor in lstm_state)
        return [words[extended_id] for extended_id in max(finished).ids]

    def _fuse_words(self, reviews, token_encodings):
        """Return the distinct words of `reviews`, and the mean token encoding of each (Eq. 11)."""
        tokens = [*review for review in reviews]
        index_by_word = {word: index for index, word in enumerate(sorted(set(tokens)))}
        indices = torch.tensor([index_by_word[token] for token in tokens])
        counts = indices.bincount()
        sums = torch.zeros(len(index_by_word), token_encodings.shape[1]).index_add(0, indices, token_encodings)
        encodings = sums / counts[:, None]
        if self.w_n is not None:
            encodings = encodings + ((100 * counts / len(reviews)).log1p()[:, None] - 1) * self.w_n
        return list(index_by_word), encodings

    def _extend_vocabulary(self, words):
        """Return the extended id of each word that can be generated, or copied from `words`."""
        generated_size = self.vocabulary.generated_size
        ids = self.vocabulary.ids
        copied_words = [word for word in words if not UNKNOWN < ids.get(word, UNKNOWN) < generated_size]
        return {word: index for index, word in enumerate(self.vocabulary.words[:generated_size] + copied_words)}


def _create_bilstm(encoder):
    lstm = encoder.left_to_right
    bilstm = nn.LSTM(lstm.input_size, lstm.hidden_size, batch_first=True, bidirectional=True)
    reverse_weights = {f"{name}_reverse": weight for name, weight in encoder.right_to_left.state_dict().items()}
    bilstm.load_state_dict(lstm.state_dict() | reverse_weights)
    return bilstm


def _score_extensions(probabilities, beams, length, parameters):
    """Return the score of each beam followed by each id, with minus infinity where that id is not allowed."""
    scores = probabilities.log()
    scores[:, [PAD, UNKNOWN, START]] = -torch.inf
    if length < parameters.min_length:
        scores[:, END] = -torch.inf
    if length == parameters.max_length:
        scores[:, END + 1 :] = -torch.inf
    for row, beam in enumerate(beams):
        scores[row] += beam.score
        if parameters.block_ngrams:
            scores[row, _list_blocked_ids(beam.ids, parameters.block_ngrams)] = -torch.inf
    return scores


def _list_blocked_ids(ids, ngram_size):
    blocked_ids = [ids[-1], *(word_id for word_id in ids if word_id >= REPEATABLE_ID_COUNT)]
    prefix = ids[len(ids) - ngram_size + 1 :]
    for start in range(len(ids) - ngram_size + 1):
        if ids[start : start + ngram_size - 1] == prefix:
            blocked_ids.append(ids[start + ngram_size - 1])
    return blocked_ids

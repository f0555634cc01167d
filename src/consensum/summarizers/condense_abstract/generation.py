"""Generation of summaries with a trained ABSTRACT network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from consensum.reviews.item import Item
from consensum.reviews.tokens import detokenize
from consensum.summarizers.condense_abstract.abstract import Abstract
from consensum.summarizers.condense_abstract.beam import run_beam_search
from consensum.summarizers.condense_abstract.config import DecodingParameters
from consensum.summarizers.condense_abstract.sources import Source, SourceBatch
from consensum.summarizers.condense_abstract.vocabulary import Vocabulary
from consensum.text.budget import count_words

PUNCTUATION_TOKEN_ALLOWANCE = 2  # tokens beyond `max_words` in the first search under a word limit


@dataclass(frozen=True)
class TextGenerator:
    """Turns sources into the text of their summaries."""

    network: Abstract
    vocabulary: Vocabulary
    parameters: DecodingParameters

    def generate_texts(
        self,
        items: Sequence[Item],
        sources: Sequence[Source],
        query: Tensor | None = None,
        max_words: int | None = None,
    ) -> list[str]:
        """Return a summary of at most `max_words` words for each item. `query` customizes the fusion."""

        def search_texts(indices: Sequence[int], parameters: DecodingParameters) -> dict[int, str]:
            sequences = generate_ids(self.network, [sources[index] for index in indices], parameters, query)
            return {
                index: detokenize(sources[index].decode_ids(extended_ids, self.vocabulary), items[index])
                for index, extended_ids in zip(indices, sequences, strict=True)
            }

        texts = search_texts(range(len(items)), self.parameters)
        if max_words:
            # The item's name and punctuation make tokens differ from words, so lower the token limit until all fit.
            max_length = min(self.parameters.max_length, max_words + PUNCTUATION_TOKEN_ALLOWANCE)
            while too_long := [index for index, text in texts.items() if count_words(text) > max_words]:
                parameters = replace(self.parameters, min_length=max_length // 3, max_length=max_length)
                texts |= search_texts(too_long, parameters)
                max_length -= 1
        return list(texts.values())


@torch.no_grad()
def generate_ids(
    network: Abstract, sources: Sequence[Source], parameters: DecodingParameters, query: Tensor | None = None
) -> list[list[int]]:
    """Return the extended ids of each source's summary, by beam search."""
    device = network.device
    item_count = len(sources)
    batch = SourceBatch(sources, device)
    memory = network.eval().encode_sources(batch, query)
    lstm_states = memory.initial_states
    rows = torch.arange(item_count, device=device)[:, None]
    beams_per_item = 1  # in `lstm_states`; the first step expands them to `beam_size`
    # Maps extended ids to vocabulary ids, under which copied words are fed back to the decoder.
    generated_ids = torch.arange(network.config.generated_size, device=device).expand(item_count, -1)
    vocabulary_ids = torch.cat([generated_ids, batch.ids], 1)

    def predict_next(last_ids: Tensor, parents: Tensor) -> Tensor:
        nonlocal lstm_states, beams_per_item
        parent_rows = (rows * beams_per_item + parents).ravel()
        parent_states = [(hidden[:, parent_rows], cell[:, parent_rows]) for hidden, cell in lstm_states]
        input_ids = vocabulary_ids.gather(1, last_ids).view(-1, 1)
        embedded, states, lstm_states = network.run_decoders(input_ids, parent_states)
        beams_per_item = parameters.beam_size
        shape = (item_count, beams_per_item, -1)
        return network.compute_distribution(memory, embedded.view(shape), states.view(shape))

    return run_beam_search(predict_next, item_count, parameters, device)

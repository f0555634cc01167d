"""Conversion of items to the decoder's sources and training examples."""

import mmap
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from consensum.reviews.item import Item
from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.condense_abstract.condense import Condense
from consensum.summarizers.condense_abstract.sources import Source, Target
from consensum.summarizers.condense_abstract.vocabulary import Vocabulary
from consensum.text.tokens import tokenize

NO_TRAIN_ITEM = -1

# Takes the review encodings d [N, D], and returns the indices of the reviews to keep.
type ReviewFilter = Callable[[Tensor], list[int]]


@dataclass(frozen=True)
class Example:
    """An item with one of its reference summaries."""

    source: Source
    target: Target
    train_item_index: int  # NO_TRAIN_ITEM on dev
    summary_encoding: Tensor | None  # z, the reference as CONDENSE encodes it


@dataclass(frozen=True)
class FeatureBuilder:
    """Builds the same sources for training and inference. `condense` is None if the model reads only extracts."""

    vocabulary: Vocabulary
    condense: Condense | None

    def build_source(
        self, item: Item, extract_indices: Sequence[int] = (), review_filter: ReviewFilter | None = None
    ) -> Source:
        """Return the source for `item`. `extract_indices` index `item.texts`, and `review_filter` limits CONDENSE."""
        reviews = tokenize_reviews(item)
        extract_tokens = [*reviews[index] for index in extract_indices]
        if self.condense is None:
            return Source.build(self.vocabulary, None, extract_tokens)
        if review_filter is not None:
            reviews = [reviews[index] for index in review_filter(self.condense.encode_texts(reviews))]
        return Source.build(self.vocabulary, self.condense.condense_reviews(reviews), extract_tokens)

    def build_examples(
        self, items: Sequence[Item], extracts: Mapping[str, list[int]] | None, *, uses_copy: bool, is_train: bool
    ) -> list[Example]:
        """Return one example for each reference. `extracts` maps an item's id to its `extract_indices`."""
        sources = self._build_mapped_sources(items, extracts)
        item_indices = [index for index, item in enumerate(items) for _ in item.references]
        summaries = [tokenize(reference, item.name) or ["."] for item in items for reference in item.references]
        encodings = self.condense.encode_texts(summaries) if self.condense else [None] * len(summaries)
        return [
            Example(
                source=sources[index],
                target=sources[index].build_target(summary, self.vocabulary, uses_copy=uses_copy),
                train_item_index=index if is_train else NO_TRAIN_ITEM,
                summary_encoding=encoding,
            )
            for index, summary, encoding in zip(item_indices, summaries, encodings, strict=True)
        ]

    def _build_mapped_sources(self, items: Sequence[Item], extracts: Mapping[str, list[int]] | None) -> list[Source]:
        """Encode each item once, since CONDENSE is frozen, and keep the word encodings in a memory-mapped file."""
        sources = []
        with tempfile.TemporaryFile() as file:
            for item in items:
                source = self.build_source(item, extracts[item.id] if extracts else ())
                if source.word_encodings is not None:
                    file.write(source.word_encodings.cpu().numpy().data)
                sources.append(replace(source, word_encodings=None))
            if self.condense is None:
                return sources
            file.flush()
            mapped_values = torch.frombuffer(mmap.mmap(file.fileno(), 0), dtype=torch.float32)
        blocks = mapped_values.view(-1, self.condense.hidden).split([len(source.tokens) for source in sources])
        return [replace(source, word_encodings=block) for source, block in zip(sources, blocks, strict=True)]

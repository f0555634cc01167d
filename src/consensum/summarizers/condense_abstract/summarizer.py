"""The summarizers that use the ABSTRACT decoder: Condense-Abstract and the sequence-to-sequence baselines.

`train` and `save` must not refer to generation, customization or the registry, or editing those would retrain.
"""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol, Self

import torch

from consensum.errors import ConsensumError
from consensum.options import Options
from consensum.registry import find_class_by_kind
from consensum.results import Summary
from consensum.reviews.item import Item, filter_referenced
from consensum.reviews.tokens import tokenize_reviews
from consensum.summarizers.condense_abstract.abstract import Abstract, AbstractModelConfig
from consensum.summarizers.condense_abstract.background import Background
from consensum.summarizers.condense_abstract.condense import Condense
from consensum.summarizers.condense_abstract.config import AbstractConfig, DecodingParameters, FocusParameters
from consensum.summarizers.condense_abstract.customization import Customization, select_background_reviews
from consensum.summarizers.condense_abstract.features import FeatureBuilder
from consensum.summarizers.condense_abstract.generation import TextGenerator
from consensum.summarizers.condense_abstract.inference_settings import read_decoding, read_focus, serialize_settings
from consensum.summarizers.condense_abstract.sources import Source
from consensum.summarizers.condense_abstract.vocabulary import Vocabulary
from consensum.summarizers.condense_abstract.word_vectors import WordVectors
from consensum.training.artifact import ModelArtifact, write_inference_settings
from consensum.training.devices import select_device
from consensum.training.protocol import Splits, TrainingContext, require_items
from consensum.training.tensors import export_weights, load_weights
lazy from consensum.reviews.load import load_items
lazy from consensum.summarizers.condense_abstract.objective import train_abstract

if TYPE_CHECKING:  # keeps opinion extraction out of the code fingerprint
    from consensum.opinions.analyzer import Analyzer

MAX_BATCH_REVIEWS = 4000


class Extractor(Protocol):
    """The part of an extractive baseline that selects the decoder's extracts."""

    def rank_reviews(self, item: Item) -> list[int]:
        """Return indices into `item.texts`, best first."""


@dataclass(kw_only=True, eq=False)
class AbstractiveSummarizer:
    """An ABSTRACT network with the components that feed it.

    Subclasses set the class attributes, which only `train` reads. `load` reads a model of any subclass.
    """

    supported_options: ClassVar[frozenset[str]] = frozenset({"words", "focus", "focus_file"})
    uses_condense: ClassVar[bool] = False
    uses_copy: ClassVar[bool] = False
    extractor_name: ClassVar[str | None] = None  # a name in the registry

    network: Abstract
    feature_builder: FeatureBuilder
    extract_count: int | None
    extractor_directory: Path | None
    background_directory: Path  # read only for a focus
    decoding: DecodingParameters
    focus: FocusParameters

    @classmethod
    def validate_splits(cls, splits: Splits, config: AbstractConfig) -> None:
        """Raise `InsufficientDataError` if too few items have reference summaries."""
        require_items(splits, referenced=True)

    @classmethod
    def train(cls, splits: Splits, config: AbstractConfig, context: TrainingContext) -> Self:
        """Train the network on the reference summaries. CONDENSE and the extractor stay frozen."""
        weights_directory = context.weights_directory
        word_vectors = WordVectors.load(weights_directory / "vocabulary", context.device)
        embeddings = torch.from_numpy(word_vectors.vectors).to(select_device(context.device))
        condense = Condense.load(weights_directory / "condense", context.device) if cls.uses_condense else None
        extracts = None
        if cls.extractor_name:
            extracts = json.loads((context.extracts_directory / f"{cls.extractor_name}.json").read_text("utf-8"))

        model_config = cls._create_model_config(word_vectors, config)
        builder = FeatureBuilder(word_vectors.vocabulary, condense)
        train_items = filter_referenced(splits.train)
        dev_items = filter_referenced(splits.dev)
        train_examples = builder.build_examples(train_items, extracts, uses_copy=model_config.uses_copy, is_train=True)
        dev_examples = builder.build_examples(dev_items, extracts, uses_copy=model_config.uses_copy, is_train=False)
        network = train_abstract(
            model_config, embeddings, train_examples, dev_examples, config.abstract, context.seed, context.checkpoints
        )
        return cls(
            network=network,
            feature_builder=builder,
            extract_count=config.extracts.count if cls.extractor_name else None,
            extractor_directory=weights_directory / cls.extractor_name if cls.extractor_name else None,
            background_directory=weights_directory / "background",
            decoding=config.decoding,
            focus=config.focus,
        )

    @classmethod
    def _create_model_config(cls, word_vectors: WordVectors, config: AbstractConfig) -> AbstractModelConfig:
        return AbstractModelConfig(
            vocabulary_size=len(word_vectors.vocabulary),
            generated_size=word_vectors.vocabulary.generated_size,
            embedding_size=word_vectors.vectors.shape[1],
            hidden_size=config.condense.hidden,
            uses_condense=cls.uses_condense,
            uses_extracts=cls.extractor_name is not None,
            uses_copy=cls.uses_copy and config.abstract.copy,
            uses_attentive_pooling=config.abstract.pooling == "attentive",
            uses_word_counts=config.abstract.word_counts,
        )

    def save(self, model_directory: Path) -> None:
        """Write the network, with CONDENSE and the extractor in subdirectories."""
        stored_config = self.feature_builder.vocabulary.to_stored()
        stored_config |= {"shape": self.network.config.to_stored(), "extracts": self.extract_count}
        ModelArtifact("abstract", stored_config, export_weights(self.network)).save(model_directory)
        if self.feature_builder.condense is not None:
            self.feature_builder.condense.save(model_directory / "condense")
        if self.extractor_directory is not None:
            _copy_model(self.extractor_directory, model_directory / "extractor")

    @classmethod
    def save_inference_settings(cls, model_directory: Path, config: AbstractConfig, weights_directory: Path) -> None:
        """Write the decoding settings and, for a model with CONDENSE, the focus settings and the background pool."""
        stored_config = ModelArtifact.load(model_directory, with_arrays=False).config
        focus = None
        if AbstractModelConfig.from_stored(stored_config["shape"]).uses_condense:
            focus = config.focus
            _copy_model(weights_directory / "background", model_directory / "background")
        write_inference_settings(model_directory, serialize_settings(config.decoding, focus))

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Self:
        """Read a saved model, which must have its inference settings, onto `device`."""
        artifact = ModelArtifact.load(model_directory)
        settings = artifact.require_inference_settings()
        model_config = AbstractModelConfig.from_stored(artifact.config["shape"])
        condense = Condense.load(model_directory / "condense", device) if model_config.uses_condense else None
        summarizer = cls(
            network=load_weights(Abstract(model_config), artifact.arrays, select_device(device)),
            feature_builder=FeatureBuilder(Vocabulary.from_stored(artifact.config), condense),
            extract_count=artifact.config["extracts"],
            extractor_directory=model_directory / "extractor" if model_config.uses_extracts else None,
            background_directory=model_directory / "background",
            decoding=read_decoding(settings),
            focus=read_focus(settings),
        )
        _ = summarizer.extractor  # an incomplete model fails here, not on its first item
        return summarizer

    @cached_property
    def extractor(self) -> Extractor | None:
        """The model that selects the extracts, or None if the network reads none."""
        if self.extractor_directory is None:
            return None
        kind = ModelArtifact.load(self.extractor_directory, with_arrays=False).kind
        return find_class_by_kind(kind).load(self.extractor_directory, self.network.device.type)

    @property
    def supports_focus(self) -> bool:
        """True if the network has the attentive pooling that customization needs."""
        return self.network.pooling is not None

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Return one summary for each item, in order. An item without reviews gets an empty summary."""
        customization = self.create_customization(options) if options.focus or options.focus_file else None
        # Batches of similar size need less padding.
        sorted_items = sorted((item for item in items if item.reviews), key=lambda item: len(item.reviews))
        max_review_count = max((len(item.reviews) for item in sorted_items), default=1)
        text_by_id: dict[str, str] = {}
        for batch in batched(sorted_items, max(1, MAX_BATCH_REVIEWS // max_review_count), strict=False):
            sources = [self.build_source(item, customization) for item in batch]
            texts = self.generate_texts(batch, sources, customization, options.words)
            text_by_id |= {item.id: text for item, text in zip(batch, texts, strict=True)}
        return [Summary(item.id, len(item.reviews), text_by_id.get(item.id, ""), name=item.name) for item in items]

    def create_customization(self, options: Options) -> Customization:
        """Return the customization for `options.focus` or `options.focus_file`."""
        condense = self.feature_builder.condense
        if condense is None or not self.supports_focus:
            raise ConsensumError(
                "This model does not support --focus or --focus-file, because it has no attentive pooling. "
                "Use condense-abstract, or no model."
            )
        background = Background.load(self.background_directory, "cpu")
        if options.focus:
            reviews = select_background_reviews(options.focus, background, condense, self.focus.background_reviews)
        else:
            reviews = [*tokenize_reviews(item) for item in load_items(options.focus_file)]
        return Customization.fit(reviews, background, condense, self.focus.share)

    def build_source(self, item: Item, customization: Customization | None = None) -> Source:
        """Return the decoder's input for `item`, from the reviews that `customization` selects."""
        extract_indices = self.extractor.rank_reviews(item)[: self.extract_count] if self.extractor else []
        review_filter = customization.select_reviews if customization and customization.share < 1 else None
        return self.feature_builder.build_source(item, extract_indices, review_filter)

    def generate_texts(
        self,
        items: Sequence[Item],
        sources: Sequence[Source],
        customization: Customization | None = None,
        max_words: int | None = None,
    ) -> list[str]:
        """Return the summary of each item from its source, decoded as one batch."""
        generator = TextGenerator(self.network, self.feature_builder.vocabulary, self.decoding)
        return generator.generate_texts(items, sources, customization.query if customization else None, max_words)


class RegressSeq2Seq(AbstractiveSummarizer):
    """Regress+S2S: decodes from the reviews that ridge regression extracts."""

    extractor_name = "regress"


class SummaRuNNerSeq2Seq(AbstractiveSummarizer):
    """SummaRuNNer+S2S: decodes from the reviews that SummaRuNNer extracts."""

    extractor_name = "summarunner"


class SummaRuNNerSeq2SeqCopy(AbstractiveSummarizer):
    """SummaRuNNer+S2S+Copy: can also copy words from the extracts."""

    extractor_name = "summarunner"
    uses_copy = True


class CondenseAbstract(AbstractiveSummarizer):
    """Condense-Abstract: decodes from the fused encodings of all reviews."""

    uses_condense = True
    uses_copy = True


class CondenseAbstractSalient(AbstractiveSummarizer):
    """Condense-Abstract with a second decoder LSTM, which starts from SummaRuNNer's extracts."""

    extractor_name = "summarunner"
    uses_condense = True
    uses_copy = True


def _copy_model(source_directory: Path, target_directory: Path) -> None:
    if source_directory.resolve() != target_directory.resolve():
        # `copyfile` drops the read-only mode of files in DVC's cache.
        shutil.copytree(source_directory, target_directory, copy_function=shutil.copyfile, dirs_exist_ok=True)

"""The consensus writer as a trainable summarizer."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from consensum.errors import InsufficientDataError
from consensum.options import Options
from consensum.progress import create_progress_bar
from consensum.results import Summary
from consensum.reviews.item import Item
from consensum.summarizers.writer.config import DraftingParameters, WriterConfig
from consensum.training.artifact import ModelArtifact, write_inference_settings
from consensum.training.protocol import Splits, TrainingContext
lazy from consensum.opinions.sentiment import LinearProbe
lazy from consensum.reviews.load import load_items
lazy from consensum.summarizers.writer.composer import SummaryComposer
lazy from consensum.summarizers.writer.model import WriterModel
lazy from consensum.summarizers.writer.topics import infer_focus
lazy from consensum.summarizers.writer.training import train_writer_model
lazy from consensum.training.devices import retain_freed_memory, select_device

if TYPE_CHECKING:
    from consensum.opinions.analyzer import Analyzer

MIN_TRAIN_REVIEWS = 500


class ConsensusWriter:
    """Generates a summary with a fine-tuned BART, and keeps only the sentences that the reviews entail.

    `source` is a newly trained artifact, or the directory of a saved one. A loaded writer holds only the directory,
    so that its weights are not in memory twice.
    """

    supported_options: ClassVar[frozenset[str]] = frozenset({"words", "focus", "focus_file"})

    def __init__(self, source: ModelArtifact | Path, device: str) -> None:
        self._source = source
        self._device = device

    @classmethod
    def validate_splits(cls, splits: Splits, config: WriterConfig) -> None:
        """Raise `InsufficientDataError` unless train has `MIN_TRAIN_REVIEWS` reviews. References are optional."""
        if sum(len(item.reviews) for item in splits.train) < MIN_TRAIN_REVIEWS:
            raise InsufficientDataError(f"it needs {MIN_TRAIN_REVIEWS} reviews in train")

    @classmethod
    def train(cls, splits: Splits, config: WriterConfig, context: TrainingContext) -> Self:
        """Return a trained writer. To summarize, it must be saved, given its inference settings, and loaded."""
        model = train_writer_model(splits, config.writer, context)
        return cls(model.to_artifact(backbone_name=config.writer.backbone), context.device)

    def save(self, model_directory: Path) -> None:
        """Write the weights, without the inference settings."""
        self._read_artifact().save(model_directory)

    @classmethod
    def save_inference_settings(cls, model_directory: Path, config: WriterConfig, weights_directory: Path) -> None:
        """Write the `drafting` parameters beside the saved weights."""
        write_inference_settings(model_directory, {"drafting": _export_drafting(config.drafting)})

    @classmethod
    def load(cls, model_directory: Path, device: str) -> Self:
        """Read a saved model and its inference settings."""
        writer = cls(model_directory, device)
        _ = writer._composer  # an incomplete model is reported here, not at the first summary
        return writer

    def summarize(self, items: Sequence[Item], options: Options, analyzer: Analyzer) -> list[Summary]:
        """Return one summary for each item, in order. `analyzer` is not used."""
        composer = self._composer
        focus = options.focus
        if options.focus_file:
            background_texts = [*item.texts for item in load_items(options.focus_file)]
            focus = infer_focus(background_texts, composer.model.salience_model, composer.estimator)
        summaries = []
        with create_progress_bar("Writing", len(items), "items") as progress_bar:
            for item in items:
                summaries.append(composer.summarize_item(item, focus, options.words))
                progress_bar.update()
        return summaries

    @cached_property
    def _composer(self) -> SummaryComposer:
        artifact = self._read_artifact()
        parameters = _restore_drafting(artifact.require_inference_settings()["drafting"])
        retain_freed_memory()
        model = WriterModel.from_artifact(artifact, select_device(self._device))
        return SummaryComposer(model, parameters, LinearProbe.load_default())

    def _read_artifact(self) -> ModelArtifact:
        return self._source if isinstance(self._source, ModelArtifact) else ModelArtifact.load(self._source)


def _export_drafting(parameters: DraftingParameters) -> dict[str, Any]:
    return {
        "beams": parameters.beams,
        "noise": parameters.noise,
        "keyword_bonus": parameters.keyword_bonus,
        "checked": parameters.checked,
        "entailment": parameters.entailment,
    }


def _restore_drafting(settings: dict[str, Any]) -> DraftingParameters:
    return DraftingParameters(
        beams=settings["beams"],
        noise=settings["noise"],
        keyword_bonus=settings["keyword_bonus"],
        checked=settings["checked"],
        entailment=settings["entailment"],
    )

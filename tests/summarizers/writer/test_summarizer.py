"""The consensus writer, with a tiny BART trained from scratch on the synthetic sample."""

import json
import random
from dataclasses import replace

import pytest

from consensum.errors import ConsensumError, InsufficientDataError
from consensum.opinions.sentiment import LinearProbe
from consensum.options import Options
from consensum.reporting.render import render_summaries
from consensum.reviews.item import Item, Review
from consensum.summarizers.loading import load_summarizer, run_summarizer
from consensum.summarizers.writer.config import DraftingParameters, WriterConfig, WriterParameters
from consensum.summarizers.writer.summarizer import ConsensusWriter
from consensum.training.protocol import Splits
from tests.helpers import load_sample, make_training_context
from tests.summarizers.writer.tiny_backbone import create_tiny_backbone

DEV_ITEMS = load_sample("dev")
POSITIVE_REVIEWS = [
    f"The battery is {word}." for word in ("reliable", "great", "strong", "really great", "really strong")
]
NEGATIVE_REVIEWS = [
    f"The battery is {word}." for word in ("terrible", "weak", "useless", "really weak", "really useless")
]
PRICE_REVIEWS = ["The price is fair.", "The price is really reasonable."]


def remove_references(items):
    return [replace(item, references=()) for item in items]


def create_item(texts):
    reviews = tuple(Review(id=str(index), text=text) for index, text in enumerate(texts))
    return Item(id="1", name=DEV_ITEMS[0].name, reviews=reviews)


def summarize_item(writer, item, **options):
    (summary,) = run_summarizer(writer, [item], Options(**options))
    return summary


@pytest.fixture(scope="module")
def model_directory(tmp_path_factory):
    """A complete model, trained without reference summaries."""
    directory = tmp_path_factory.mktemp("writer")
    create_tiny_backbone(directory / "backbone")
    config = WriterConfig(
        writer=WriterParameters(
            backbone=str(directory / "backbone"),
            brief_tokens=24,
            frozen_layers=0,
            max_examples=1000,
            epochs=30,
            checks_per_epoch=1,
            patience=30,
            batch_size=16,
            learning_rate=0.003,
            dropout=0.0,
            precision="float32",
        ),
        drafting=DraftingParameters(beams=8, noise=0.7, keyword_bonus=1.0, checked=3, entailment=0.3),
    )
    splits = Splits(train=remove_references(load_sample("train")), dev=remove_references(DEV_ITEMS))
    context = make_training_context(directory)
    ConsensusWriter.train(splits, config, context).save(directory / "model")
    ConsensusWriter.save_inference_settings(directory / "model", config, context.weights_directory)
    return directory / "model"


@pytest.fixture(scope="module")
def writer(model_directory):
    return load_summarizer(model_directory, device="cpu")


def test_sentences_have_evidence_and_fit_the_word_budget(writer):
    items = DEV_ITEMS[:4]
    summaries = run_summarizer(writer, items, Options(words=16))
    assert sum(not summary.notes for summary in summaries) >= 3
    for item, summary in zip(items, summaries, strict=True):
        texts_by_id = {review.id: review.text for review in item.reviews}
        assert 0 < len(summary.summary.split()) <= 16
        assert " ".join(dict.fromkeys(quote.claim for quote in summary.evidence)) == summary.summary
        for quote in summary.evidence:
            assert quote.text in texts_by_id[quote.review]
            assert quote.review in quote.supporting_reviews
    for output_format in ("text", "md", "csv", "html", "json"):
        assert summaries[0].evidence[-1].text in render_summaries(summaries, items, output_format)


def test_summary_does_not_depend_on_review_order(writer):
    item = DEV_ITEMS[0]
    shuffled_item = replace(item, reviews=tuple(random.Random(0).sample(item.reviews, len(item.reviews))))
    assert summarize_item(writer, shuffled_item, words=12) == summarize_item(writer, item, words=12)


@pytest.mark.parametrize(("texts", "expected_sign"), [(POSITIVE_REVIEWS, 1), (NEGATIVE_REVIEWS, -1)])
def test_focused_summary_has_the_topic_and_the_polarity_of_the_reviews(writer, texts, expected_sign):
    summary = summarize_item(writer, create_item(texts + PRICE_REVIEWS), focus="battery")
    assert not summary.notes
    assert "battery" in summary.summary
    assert "price" not in summary.summary
    assert expected_sign * LinearProbe.load_default().score([summary.summary])[0] > 0.2


def test_focus_file_is_equivalent_to_the_focus_that_it_shows(writer, tmp_path):
    focus_file = tmp_path / "background.csv"
    focus_file.write_text("\n".join(["text", *POSITIVE_REVIEWS, *NEGATIVE_REVIEWS]), "utf-8")
    item = create_item(POSITIVE_REVIEWS + PRICE_REVIEWS)
    assert summarize_item(writer, item, focus_file=focus_file) == summarize_item(writer, item, focus="battery")


def test_unmatched_focus_gives_an_empty_summary_with_a_note(writer):
    summary = summarize_item(writer, create_item(POSITIVE_REVIEWS), focus="parking")
    assert not summary.summary
    assert "nothing on 'parking'" in summary.notes[0]


def test_too_few_reviews_are_quoted(writer):
    summary = summarize_item(writer, create_item([*POSITIVE_REVIEWS[:2], NEGATIVE_REVIEWS[0]]))
    assert "too few" in summary.notes[0]
    assert NEGATIVE_REVIEWS[0] in summary.summary
    assert POSITIVE_REVIEWS[0] in summary.summary


def test_unsupported_option_is_rejected(writer):
    with pytest.raises(ConsensumError, match="does not support --epsilon"):
        summarize_item(writer, DEV_ITEMS[0], epsilon=0.2)


def test_inference_settings_use_the_stored_keys(model_directory):
    expected = {"drafting": {"beams": 8, "noise": 0.7, "keyword_bonus": 1.0, "checked": 3, "entailment": 0.3}}
    assert json.loads((model_directory / "use.json").read_text("utf-8")) == expected


def test_save_after_load_writes_the_same_weights_which_need_inference_settings(writer, model_directory, tmp_path):
    writer.save(tmp_path)
    for file_name in ("model.json", "weights.safetensors"):
        assert (tmp_path / file_name).read_bytes() == (model_directory / file_name).read_bytes()
    with pytest.raises(ConsensumError, match=r"no use\.json"):
        ConsensusWriter.load(tmp_path, device="cpu")


def test_validate_splits_requires_500_train_reviews():
    ConsensusWriter.validate_splits(Splits(train=[create_item(["Good."] * 500)], dev=[]), WriterConfig())
    with pytest.raises(InsufficientDataError, match="500 reviews in train"):
        ConsensusWriter.validate_splits(Splits(train=[create_item(["Good."] * 499)], dev=[]), WriterConfig())


def test_train_rejects_reviews_without_full_sentences(tmp_path):
    splits = Splits(train=[create_item(["ok"] * 500)], dev=[])
    with pytest.raises(ConsensumError, match="too few full sentences"):
        ConsensusWriter.train(splits, WriterConfig(), make_training_context(tmp_path))

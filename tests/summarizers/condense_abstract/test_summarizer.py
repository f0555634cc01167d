import json
import shutil
from dataclasses import replace

import pytest

from consensum.errors import ConsensumError, InsufficientDataError
from consensum.options import Options
from consensum.registry import TRAINABLES
from consensum.reviews.item import Item
from consensum.summarizers.condense_abstract.config import AbstractParameters
from consensum.summarizers.condense_abstract.summarizer import CondenseAbstract, RegressSeq2Seq, SummaRuNNerSeq2Seq
from consensum.summarizers.loading import run_summarizer
from tests.summarizers.condense_abstract.helpers import ITEMS


class CondenseAbstractWithRegress(CondenseAbstract):
    """Reads both inputs, like the salient variant, from an extractor that trains faster."""

    extractor_name = "regress"


def summarize_texts(summarizer, items=ITEMS, **options):
    return [summary.summary for summary in run_summarizer(summarizer, items, Options(**options))]


@pytest.mark.parametrize(
    ("summarizer_class", "expected_directories", "expected_sections"),
    [
        (RegressSeq2Seq, {"extractor"}, ["decoding"]),
        (CondenseAbstract, {"condense", "background"}, ["decoding", "focus"]),
        (CondenseAbstractWithRegress, {"condense", "background", "extractor"}, ["decoding", "focus"]),
    ],
)
def test_any_subclass_loads_saved_model(
    tmp_path, train_summarizer, summarizer_class, expected_directories, expected_sections
):
    summarizer = train_summarizer(summarizer_class)
    model_directory = tmp_path / "model"
    loaded = SummaRuNNerSeq2Seq.load(model_directory, device="cpu")
    assert summarize_texts(loaded) == summarize_texts(summarizer)
    assert {path.name for path in model_directory.iterdir() if path.is_dir()} == expected_directories
    assert list(json.loads((model_directory / "use.json").read_text("utf-8"))) == expected_sections


def test_load_rejects_incomplete_model(tmp_path, train_summarizer):
    train_summarizer(RegressSeq2Seq)
    model_directory = tmp_path / "model"
    shutil.rmtree(model_directory / "extractor")
    with pytest.raises(ConsensumError, match="not a complete"):
        RegressSeq2Seq.load(model_directory, device="cpu")
    (model_directory / "use.json").unlink()
    with pytest.raises(ConsensumError, match=r"use\.json"):
        RegressSeq2Seq.load(model_directory, device="cpu")


def test_summarize_keeps_item_order_and_word_limit(train_summarizer):
    summarizer = train_summarizer(CondenseAbstract)
    items = [ITEMS[3], Item(id="empty", name="Empty", reviews=()), ITEMS[0]]
    summaries = run_summarizer(summarizer, items, Options(words=3))
    assert [summary.item for summary in summaries] == [item.id for item in items]
    assert [bool(summary.summary) for summary in summaries] == [True, False, True]
    assert all(len(summary.summary.split()) <= 3 for summary in summaries)


def test_focus_selects_reviews(tmp_path, train_summarizer):
    summarizer = train_summarizer(CondenseAbstract)
    focus_path = tmp_path / "focus.txt"
    focus_path.write_text("The bass is punchy.\nThe sound is clear.\n", encoding="utf-8")
    for options in (Options(focus="negative"), Options(focus_file=focus_path)):
        source = summarizer.build_source(ITEMS[-1], customization=summarizer.create_customization(options))
        assert len(source.review_encodings) == 5 < len(ITEMS[-1].reviews)


@pytest.mark.parametrize(("summarizer_class", "pooling"), [(RegressSeq2Seq, "attentive"), (CondenseAbstract, "mean")])
def test_focus_requires_attentive_pooling(train_summarizer, summarizer_class, pooling):
    summarizer = train_summarizer(summarizer_class, abstract=AbstractParameters(epochs=1, pooling=pooling))
    assert not summarizer.supports_focus
    with pytest.raises(ConsensumError, match="does not support --focus"):
        summarize_texts(summarizer, focus="positive")


def test_only_unsupervised_components_accept_items_without_references(splits):
    unreferenced = replace(splits, train=[replace(item, references=()) for item in splits.train])

    def validate_splits(name):
        entry = TRAINABLES[name]
        entry.load_class().validate_splits(unreferenced, entry.load_config_class()())

    validate_splits("vocabulary")
    validate_splits("condense")
    for name in ("background", "condense-abstract"):
        with pytest.raises(InsufficientDataError):
            validate_splits(name)

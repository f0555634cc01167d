"""Synthetic data and assertions that the tests of the trained baselines share."""

import json

import pytest

from consensum.errors import InsufficientDataError
from consensum.options import Options
from consensum.reviews.item import Item, Review
from consensum.summarizers.loading import load_summarizer, run_summarizer
from consensum.training.protocol import Splits


def make_consensus_item(number):
    """Return an item in which three reviews have the reference's words, and 30 each have a unique word."""
    reference = f"topic{number} verdict{number} matters"
    texts = [f"{reference} {word}" for word in ("much", "here", "now")]
    texts += [f"{index} aside{number}x{index} on it" for index in range(30)]
    reviews = tuple(Review(id=str(index), text=text) for index, text in enumerate(texts))
    return Item(id=str(number), name="", reviews=reviews, references=(reference,))


SPLITS = Splits(train=list(map(make_consensus_item, range(30))), dev=list(map(make_consensus_item, range(30, 36))))


def assert_ranks_consensus_first(model):
    """Check that the top review of each dev item has the reference's words."""
    assert all("matters" in item.texts[model.rank_reviews(item)[0]] for item in SPLITS.dev)


def assert_round_trip_is_exact(model, directory):
    """Check that a reloaded `model` gives the same summaries and saves the same bytes."""
    model.save(directory / "original")
    loaded = load_summarizer(directory / "original", device="cpu")
    loaded.save(directory / "copy")
    assert run_summarizer(loaded, SPLITS.dev, Options()) == run_summarizer(model, SPLITS.dev, Options())
    assert _read_files(directory / "copy") == _read_files(directory / "original")


def assert_extracts_are_complete(model, path, extract_count):
    """Check that `path` has the top reviews of every train and dev item."""
    extracts = json.loads(path.read_text())
    assert list(extracts) == [item.id for item in (*SPLITS.train, *SPLITS.dev)]
    assert all(len(indices) == extract_count for indices in extracts.values())
    assert all(extracts[item.id] == model.rank_reviews(item)[:extract_count] for item in SPLITS.dev)


def assert_requires_references(model_class, config):
    """Check that `validate_splits` accepts `SPLITS` and rejects splits without references."""
    model_class.validate_splits(SPLITS, config)
    unreferenced_items = [Item(id="a", name="A", reviews=())] * 30
    with pytest.raises(InsufficientDataError, match="reference summaries"):
        model_class.validate_splits(Splits(train=unreferenced_items, dev=unreferenced_items), config)


def _read_files(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*") if path.is_file()}

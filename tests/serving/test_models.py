import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from consensum.errors import ConsensumError
from consensum.options import Options
from consensum.results import Summary
from consensum.reviews.item import Item, Review
from consensum.serving import models
from consensum.serving.models import ServedModel
from consensum.training.artifact import ModelArtifact
from tests.helpers import wait_until


class EchoSummarizer:
    """Returns each item's text once `release_event` is set, and records the size of each call."""

    supported_options = frozenset({"words"})

    def __init__(self):
        self.call_sizes = []
        self.release_event = threading.Event()

    def summarize(self, items, options, analyzer):
        self.call_sizes.append(len(items))
        self.release_event.wait(timeout=60)
        return [Summary(item=item.id, reviews=1, summary=item.texts[0], name=item.name) for item in items]


@pytest.fixture
def summarizer(monkeypatch):
    summarizer = EchoSummarizer()
    monkeypatch.setattr(models, "load_summarizer", lambda model_directory: summarizer)
    return summarizer


@pytest.mark.parametrize(("kind", "expected_call_sizes"), [("abstract", [1, 1, 2]), ("preset", [1, 1, 1, 1])])
def test_requests_merge_only_with_equal_options_and_a_trained_model(tmp_path, summarizer, kind, expected_call_sizes):
    ModelArtifact(kind=kind, config={}).save(tmp_path)
    model = ServedModel(uri=str(tmp_path))
    model.refresh()

    def request_summary(text, words):
        item = Item(id="shared", name="shared", reviews=(Review(id="1", text=text),))
        (summary,) = model.summarize([item], Options(words=words))
        return summary.item, summary.summary

    with ThreadPoolExecutor(max_workers=4) as executor:
        futures = [executor.submit(request_summary, text="a", words=5)]
        wait_until(lambda: summarizer.call_sizes)
        futures += [executor.submit(request_summary, text, words) for text, words in (("b", 5), ("c", 9), ("d", 5))]
        wait_until(lambda: model._batcher.pending_count == 3)
        summarizer.release_event.set()
    assert [future.result() for future in futures] == [("shared", text) for text in "abcd"]
    assert sorted(summarizer.call_sizes) == expected_call_sizes


def test_polling_keeps_loaded_version_until_another_loads(tmp_path, summarizer, monkeypatch):
    ModelArtifact(kind="abstract", config={}).save(tmp_path / "1")
    champion = SimpleNamespace(name="summarizer", version=1)
    monkeypatch.setattr(models, "resolve_version", lambda uri: champion)
    monkeypatch.setattr(models, "resolve_model_directory", lambda uri: tmp_path / uri.rpartition("/")[2])
    monkeypatch.setattr(models, "POLL_INTERVAL_SECONDS", 0.01)
    model = ServedModel(uri="models:/summarizer@champion")
    model.refresh()
    champion.version = 2
    with pytest.raises(ConsensumError):
        model.refresh()
    assert model.version == "models:/summarizer/1"

    thread = threading.Thread(target=model.poll_for_updates, daemon=True)
    thread.start()
    ModelArtifact(kind="abstract", config={}).save(tmp_path / "2")
    wait_until(lambda: model.version == "models:/summarizer/2")
    model.stop_polling()
    thread.join()

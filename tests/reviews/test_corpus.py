import hashlib
import json
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from consensum.errors import ConsensumError
from consensum.options import InputOptions
from consensum.reviews.corpus import read_corpus, split_by_hash
from consensum.reviews.item import Item, Review
from tests.helpers import PROJECT_ROOT, load_sample

MOVIE_COUNT = 3731


@pytest.fixture
def file_server_url(tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def read_splits(source):
    return read_corpus(source, InputOptions(), dev_share=0.1, test_share=0.1).splits


def write_item_files(directory, item_by_path):
    for relative_path, item_id in item_by_path.items():
        (directory / relative_path).parent.mkdir(exist_ok=True)
        (directory / relative_path).write_text(f"item,text\n{item_id},Fine.\n")


@pytest.mark.parametrize(
    "paths",
    [
        ("train.csv", "validation.csv", "test.csv"),
        ("Train.CSV", "valid.tsv", "TEST.csv"),
        ("train-00000-of-00001.csv", "dev-00000-of-00001.csv", "test-00000-of-00001.csv"),
        ("train/part.csv", "val/part.csv", "test/part.csv"),
    ],
)
def test_named_splits_are_kept(tmp_path, paths):
    write_item_files(tmp_path, dict(zip(paths, "ABC", strict=True)))
    ids_by_split = {split: [item.id for item in items] for split, items in read_splits(tmp_path).items()}
    assert ids_by_split == {"train": ["A"], "dev": ["B"], "test": ["C"]}


@pytest.mark.parametrize(
    ("item_by_path", "message"),
    [
        ({"train.csv": "A", "test.csv": "B", "extra.csv": "C"}, "extra.csv belongs to no split"),
        ({"train.csv": "A", "test.csv": "A"}, "in both train and test"),
    ],
)
def test_stray_file_or_leaked_item_is_an_error(tmp_path, item_by_path, message):
    write_item_files(tmp_path, item_by_path)
    with pytest.raises(ConsensumError, match=message):
        read_splits(tmp_path)


def test_items_keep_their_split_as_data_grows():
    items = load_sample("train")
    small_splits = split_by_hash(items[:60], dev_share=0.2, test_share=0.2)
    large_splits = split_by_hash(items[::-1], dev_share=0.2, test_share=0.2)
    for split, split_items in small_splits.items():
        assert split_items
        assert set(split_items) < set(large_splits[split])


def test_rotten_tomatoes_corpus_is_downloaded_verified_and_split(tmp_path, monkeypatch, file_server_url):
    monkeypatch.setenv("CONSENSUM_CACHE", str(tmp_path / "cache"))
    movie = {"_movie_name": "Big_Film", "_critics": {"7": "Fine."}, "_critic_consensus": "Good."}
    movies = [movie | {"_movie_id": index} for index in range(MOVIE_COUNT)]
    archive_path = tmp_path / "corpus.zip"
    with zipfile.ZipFile(archive_path, "w") as archive:
        archive.writestr("all/rottentomatoes.json", json.dumps(movies))
    manifest = json.loads((PROJECT_ROOT / "rotten-tomatoes/download.json").read_text())
    manifest["url"] = f"{file_server_url}/corpus.zip"
    (tmp_path / "download.json").write_text(json.dumps(manifest))
    with pytest.raises(ConsensumError, match="does not match"):
        read_splits(tmp_path)

    manifest["sha256"] = hashlib.sha256(archive_path.read_bytes()).hexdigest()
    (tmp_path / "download.json").write_text(json.dumps(manifest))
    splits = read_splits(tmp_path)
    id_ranges = {split: (items[0].id, items[-1].id) for split, items in splits.items()}
    assert id_ranges == {"train": ("0", "2457"), "test": ("2458", "3194"), "dev": ("3195", "3730")}
    assert splits["dev"][0] == Item(
        id="3195", name="Big Film", reviews=(Review(id="7", text="Fine."),), references=("Good.",)
    )
    assert list((tmp_path / "cache").glob("*corpus.zip"))

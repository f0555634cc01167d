"""A data source as train, dev and test splits."""

import hashlib
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

lazy import pooch

from consensum.cache import get_cache_directory
from consensum.errors import ConsensumError
from consensum.options import InputOptions
from consensum.results import InputReport
from consensum.reviews.files import list_review_files
from consensum.reviews.item import Item, Review
from consensum.reviews.load import assemble_groups, read_sources
from consensum.reviews.splits import SPLITS, read_items

AUXILIARY_STEMS = ("ontology", "labels", "published_outputs")  # files of a source directory that hold no reviews
DOWNLOAD_MANIFEST = "download.json"
INGESTED_MARKER = ".ingested"  # in a directory of split files that `write_items` wrote
SPLIT_BY_WORD = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "val": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
    "testing": "test",
}

type ItemsBySplit = dict[str, list[Item]]


class Corpus(NamedTuple):
    """The splits of a source, and how its files were read unless they were already in our format."""

    splits: ItemsBySplit
    report: InputReport | None = None


def read_corpus(source: Path, options: InputOptions, dev_share: float, test_share: float) -> Corpus:
    """Return the items of a file or directory, by split.

    A directory with `DOWNLOAD_MANIFEST` is downloaded. One with files for train and for dev or test keeps those
    splits, and takes a missing one from train. Any other source is divided by `split_by_hash`.
    """
    if (source / DOWNLOAD_MANIFEST).exists():
        return Corpus(_download_corpus(source / DOWNLOAD_MANIFEST))
    if (source / INGESTED_MARKER).exists():
        return Corpus({split: read_items(source / f"{split}.jsonl") for split in SPLITS})
    paths = [
        path for path in list_review_files(source) if path == source or not is_auxiliary_file(path.relative_to(source))
    ]
    paths_by_split = _group_by_split(source, paths) or {"train": paths}
    groups = [read_sources(split_paths, options) for split_paths in paths_by_split.values()]
    item_groups, report = assemble_groups(groups, options)
    given_splits = dict(zip(paths_by_split, item_groups, strict=True))
    _require_disjoint_splits(given_splits)
    splits = split_by_hash(
        given_splits.pop("train"),
        dev_share=0 if "dev" in given_splits else dev_share,
        test_share=0 if "test" in given_splits else test_share,
    )
    return Corpus(splits | given_splits, report)


def _group_by_split(source: Path, paths: Sequence[Path]) -> dict[str, list[Path]]:
    """Return the files of each split, or nothing unless their names show train and another split."""
    paths_by_split: dict[str | None, list[Path]] = defaultdict(list)
    for path in paths:
        words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", str(path.relative_to(source)))
        splits = {SPLIT_BY_WORD[word.lower()] for word in words if word.lower() in SPLIT_BY_WORD}
        paths_by_split[splits.pop() if len(splits) == 1 else None].append(path)
    named_splits = {split: paths_by_split[split] for split in SPLITS if split in paths_by_split}
    if "train" not in named_splits or len(named_splits) == 1:
        return {}
    if unassigned_paths := paths_by_split.get(None):
        raise ConsensumError(
            f"{source} has files for {' and '.join(named_splits)}, and {unassigned_paths[0].relative_to(source)} "
            "belongs to no split. Move it out, or put train, dev or test in its name."
        )
    return named_splits


def is_auxiliary_file(relative_path: Path) -> bool:
    """Return True if a path, relative to the source directory, is or lies under one of `AUXILIARY_STEMS`."""
    return relative_path.parts[0].partition(".")[0].lower() in AUXILIARY_STEMS


def split_by_hash(items: Sequence[Item], dev_share: float, test_share: float) -> ItemsBySplit:
    """Assign each item to a split by the hash of its id, so that it keeps its split as the data grows."""
    splits: ItemsBySplit = {split: [] for split in SPLITS}
    for item in items:
        hash_fraction = int.from_bytes(hashlib.sha256(item.id.encode()).digest()[:8]) / 2**64
        if hash_fraction < test_share:
            splits["test"].append(item)
        elif hash_fraction < test_share + dev_share:
            splits["dev"].append(item)
        else:
            splits["train"].append(item)
    return splits


def _require_disjoint_splits(splits: ItemsBySplit) -> None:
    split_by_id: dict[str, str] = {}
    for split, items in splits.items():
        for item in items:
            first_split = split_by_id.setdefault(item.id, split)
            if first_split != split:
                raise ConsensumError(
                    f"The item {item.id!r} is in both {first_split} and {split}. "
                    "Keep it in one, or rename the files to split the items by hash."
                )


def _download_corpus(manifest_path: Path) -> ItemsBySplit:
    """Download and verify Wang and Ling's Rotten Tomatoes corpus, and split it at the manifest's index ranges."""
    manifest = json.loads(manifest_path.read_text("utf-8"))
    try:
        archive_path = pooch.retrieve(manifest["url"], manifest["sha256"], path=get_cache_directory())
    except (OSError, ValueError) as error:
        raise ConsensumError(f"Cannot download the corpus that {manifest_path} names: {error}") from error
    with zipfile.ZipFile(archive_path) as archive:
        member_name = next(name for name in archive.namelist() if Path(name).name == "rottentomatoes.json")
        movies = json.loads(archive.read(member_name))
    items = [_parse_movie(movie) for movie in movies]
    return {split: items[slice(*manifest["splits"][split])] for split in SPLITS}


def _parse_movie(movie: dict[str, Any]) -> Item:
    return Item(
        id=str(movie["_movie_id"]),
        name=movie["_movie_name"].replace("_", " "),
        reviews=tuple(Review(critic, text.strip()) for critic, text in movie["_critics"].items() if text.strip()),
        references=(movie["_critic_consensus"].strip(),),
    )

"""Read the source and split it."""

import logging
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from consensum.pipeline.files import write_json, write_text
from consensum.pipeline.workspace import Workspace
from consensum.reviews.corpus import is_auxiliary_file, read_corpus
from consensum.reviews.item import filter_referenced
from consensum.reviews.splits import write_items

log = logging.getLogger(__name__)


def run_stage(workspace: Workspace) -> None:
    """Write the splits, their counts with the input report, and a copy of the source's auxiliary files."""
    data = workspace.params.data
    source = workspace.project.root / data.source
    corpus = read_corpus(source, data.build_input_options(), data.dev_share, data.test_share)
    counts: dict[str, Any] = {}
    for split, all_items in corpus.splits.items():
        items = [item for item in all_items if item.reviews]
        if len(items) < len(all_items):
            log.warning("Items of %s left out for having no review: %d", split, len(all_items) - len(items))
        split_path = workspace.project.get_split_path(split)
        split_path.parent.mkdir(parents=True, exist_ok=True)
        write_items(items, split_path)
        counts[split] = {
            "items": len(items),
            "reviews": sum(len(item.reviews) for item in items),
            "with_references": len(filter_referenced(items)),
        }
    if corpus.report:
        counts["input"] = asdict(corpus.report)
    _copy_auxiliary_files(source, workspace.project.work_directory / "extras")
    write_json(workspace.get_report_path("data.json"), counts)


def _copy_auxiliary_files(source: Path, directory: Path) -> None:
    write_text(directory / "about.txt", "The source's ontology, labels and published outputs, if it has any.\n")
    for path in source.iterdir() if source.is_dir() else ():
        if is_auxiliary_file(Path(path.name)):
            copy = shutil.copytree if path.is_dir() else shutil.copyfile
            copy(path, directory / path.name)

"""Analyzed items on disk, between the stages of the coverage experiments."""

import json
from collections.abc import Sequence

from consensum.ontology.concepts import Ontology
from consensum.opinions.analysis import Analysis, Opinion, Sentence
from consensum.pipeline.files import read_json, write_text
from consensum.pipeline.workspace import Workspace
from consensum.reviews.splits import read_items, write_items


def write_analyses(workspace: Workspace, analyses: Sequence[Analysis]) -> None:
    """Write `analyses`, which share one ontology, to `work/opinions`."""
    directory = workspace.project.work_directory / "opinions"
    names = analyses[0].ontology.hierarchy.names
    parents = analyses[0].ontology.hierarchy.parents
    content = {
        "parents": {name: [names[parent] for parent in parents[index]] for index, name in enumerate(names)},
        "sentences": [analysis.sentences for analysis in analyses],
    }
    write_text(directory / "opinions.json", json.dumps(content))
    write_items([analysis.item for analysis in analyses], directory / "items.jsonl")


def read_analyses(workspace: Workspace) -> list[Analysis]:
    """Read what `write_analyses` wrote."""
    directory = workspace.project.work_directory / "opinions"
    content = read_json(directory / "opinions.json")
    ontology = Ontology(content["parents"], {})
    analyses = []
    items = read_items(directory / "items.jsonl")
    for item, rows in zip(items, content["sentences"], strict=True):
        sentences = [Sentence(review, text, tuple(map(Opinion._make, opinions))) for review, text, opinions in rows]
        analyses.append(Analysis(item, ontology, sentences))
    return analyses

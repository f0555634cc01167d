"""Readers for the ontologies that users write: tables and YAML."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

lazy import yaml

from consensum.errors import ConsensumError
from consensum.ontology.concepts import Ontology
from consensum.reviews.files import decode_text, read_bytes
from consensum.reviews.formats.reader import read_table
from consensum.reviews.table import normalize_column_name
from consensum.text.spreadsheet import unescape_cell

COLUMNS = ("concept", "parent", "synonyms")
MAX_CONCEPTS = 2_000_000
MAX_YAML_DEPTH = 200
YAML_NULLS = ("null", "~")

type ConceptRow = tuple[str, str, list[str]]  # `COLUMNS`; the parent is "" if the row names none


def read_concept_table(path: Path) -> Ontology:
    """Read a table with the columns concept, parent and optionally synonyms."""
    table = read_table(path, lambda name: normalize_column_name(name) in COLUMNS)
    concept_column, parent_column, synonyms_column = map(table.find_column, COLUMNS)
    if not (concept_column and parent_column):
        raise ConsensumError(f"{path} needs the columns concept and parent; it has: {', '.join(table.columns)}.")
    synonym_cells = table.get_strings(synonyms_column) if synonyms_column else [""] * len(table)
    cells = zip(table.get_strings(concept_column), table.get_strings(parent_column), synonym_cells, strict=True)
    rows = [
        (unescape_cell(concept), unescape_cell(parent), _split_synonyms(unescape_cell(synonyms), separators="|"))
        for concept, parent, synonyms in cells
    ]
    for concept, parent, _ in rows:
        if not concept:
            raise ConsensumError(f"{path} has a row with no concept, under {parent!r}. Name it or remove it.")
    return _build_ontology(rows)


def read_concept_yaml(path: Path) -> Ontology:
    """Read nested mappings and lists of names with optional `synonyms`, or records with the keys `COLUMNS`."""
    collector = _YamlRowCollector(path)
    try:
        # The base loader keeps every scalar a string, so a concept named "no" or "007" is preserved.
        collector.visit_node(yaml.load(decode_text(read_bytes(path)).text, yaml.CBaseLoader), parent="", depth=0)
    except (yaml.YAMLError, RecursionError) as error:
        raise ConsensumError(f"{path} is not valid YAML: {error}") from error
    return _build_ontology(collector.rows)


class _YamlRowCollector:
    """Flattens a YAML document into `rows`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows: list[ConceptRow] = []

    def visit_node(self, node: Any, parent: str, depth: int) -> None:
        """Append the concepts in `node`, which is nested in the concept `parent`."""
        if depth > MAX_YAML_DEPTH or len(self.rows) > MAX_CONCEPTS:
            raise ConsensumError(
                f"{self.path} exceeds the limit of {MAX_YAML_DEPTH} levels or {MAX_CONCEPTS:,} concepts."
            )
        if isinstance(node, list):
            for child in node:
                self.visit_node(child, parent, depth + 1)
        elif isinstance(node, dict) and isinstance(node.get("concept"), str):
            self._visit_record(node, parent, depth)
        elif isinstance(node, dict):
            self._visit_mapping(node, parent, depth)
        elif node and node not in YAML_NULLS:
            self.rows.append((node, parent, []))

    def _visit_record(self, record: dict[str, Any], default_parent: str, depth: int) -> None:
        concept = record["concept"]
        parents = record.get("parent") or record.get("parents") or default_parent
        if isinstance(parents, str):
            parents = [parents]
        for parent in parents:
            self.rows.append((concept, "" if parent in YAML_NULLS else parent, _list_synonyms(record.get("synonyms"))))
        self.visit_node(record.get("children"), concept, depth + 1)

    def _visit_mapping(self, mapping: dict[str, Any], parent: str, depth: int) -> None:
        for key, value in mapping.items():
            if key == "synonyms" and parent:
                self.rows.append((parent, "", _list_synonyms(value)))
            elif key in ("children", "concepts"):
                self.visit_node(value, parent, depth + 1)
            else:
                self.rows.append((key, parent, []))
                self.visit_node(value, key, depth + 1)


def _list_synonyms(value: Any) -> list[str]:
    return (
        _split_synonyms(value, separators="|;,")
        if isinstance(value, str)
        else [str(synonym) for synonym in value or ()]
    )


def _split_synonyms(text: str, separators: str) -> list[str]:
    if not text:
        return []
    return [synonym.strip() for synonym in re.split(f"[{separators}]", text) if synonym.strip()]


def _build_ontology(rows: Sequence[ConceptRow]) -> Ontology:
    """Merge the rows of each concept. Names are case-insensitive, and the first spelling is kept."""
    spellings: dict[str, str] = {}
    for concept, _, _ in rows:
        spellings.setdefault(concept.casefold(), concept)
    parents_by_name: dict[str, list[str]] = {}
    synonyms_by_name = defaultdict[str, list[str]](list)
    for concept, parent, synonyms in rows:
        name = spellings[concept.casefold()]
        parents = parents_by_name.setdefault(name, [])
        if parent:
            parents.append(spellings.setdefault(parent.casefold(), parent))
        if synonyms:
            synonyms_by_name[name] += synonyms
    return Ontology(parents_by_name, synonyms_by_name)

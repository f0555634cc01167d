"""Loading an ontology from any supported format, and writing one as CSV."""

from pathlib import Path

from consensum.errors import ConsensumError
from consensum.ontology.concepts import Ontology
from consensum.ontology.handwritten import COLUMNS, MAX_CONCEPTS, read_concept_table, read_concept_yaml
from consensum.ontology.terminologies import read_obo, read_owl, read_rf2
from consensum.reviews.files import get_format_suffix
from consensum.text.spreadsheet import format_csv

READER_BY_SUFFIX = {
    ".obo": read_obo,
    ".owl": read_owl,
    ".rdf": read_owl,
    ".xml": read_owl,
    ".yaml": read_concept_yaml,
    ".yml": read_concept_yaml,
}


def load_ontology(path: Path) -> Ontology:
    """Read an RF2 directory, or a file in the format that its suffix names. Any other suffix means a table."""
    read_ontology = read_rf2 if path.is_dir() else READER_BY_SUFFIX.get(get_format_suffix(path), read_concept_table)
    ontology = read_ontology(path)
    concept_count = len(ontology.hierarchy.names)
    if not 2 <= concept_count <= MAX_CONCEPTS:
        raise ConsensumError(f"{path} must hold between 2 and {MAX_CONCEPTS:,} active concepts, got {concept_count:,}.")
    return ontology


def format_ontology_csv(ontology: Ontology) -> str:
    """Return CSV that `load_ontology` reads, with one row for each pair of a concept and a parent."""
    names = ontology.hierarchy.names
    rows = []
    for name, parents in zip(names, ontology.hierarchy.parents, strict=True):
        synonyms = "|".join(ontology.synonyms.get(name, ()))
        parent_names = [names[parent] for parent in parents] or [""]
        rows += [(name, parent_name, synonyms) for parent_name in parent_names]
    return format_csv(COLUMNS, rows)

"""Readers for published terminologies: OBO, OWL (RDF/XML) and SNOMED CT RF2. Inactive terms are omitted.

Only labels, exact synonyms and is-a links are parsed. pronto, which builds the full model, takes 3 to 7 times as long.
"""

import io
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

lazy import polars

from consensum.errors import ConsensumError
from consensum.ontology.concepts import Ontology
from consensum.reviews.files import decode_text, read_bytes

_OBO_LINE = re.compile(
    r"""^(?:
      \[(\w+)\]
    | (id|name|is_a|intersection_of|is_obsolete):\ *(.*)
    | (?:exact_synonym|synonym(?=:.*"\ +EXACT\b)):\ *"((?:[^"\\\n]|\\.)*)"  # a synonym with no scope is only related
    )""",
    re.MULTILINE | re.VERBOSE,
)

_RDF_NAMESPACE = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_RDF_ABOUT = f"{_RDF_NAMESPACE}about"
_RDF_ID = f"{_RDF_NAMESPACE}ID"
_RDF_RESOURCE = f"{_RDF_NAMESPACE}resource"
_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_OWL_EXACT_SYNONYM_TAGS = frozenset({"label", "prefLabel", "altLabel", "hiddenLabel", "hasExactSynonym", "hasSynonym"})
_OBO_LOCAL_NAME = re.compile(r"^([A-Za-z]+)_(\d+)$")

_RF2_IS_A_TYPE = "116680003"
_RF2_FULL_NAME_TYPE = "900000000000003001"
_RF2_SEMANTIC_TAG = re.compile(r" \([^()]*\)$")  # as in "Asthma (disorder)"


@dataclass(slots=True)
class _Term:
    label: str = ""
    parent_codes: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    is_active: bool = True


def read_obo(path: Path) -> Ontology:
    """Read the `[Term]` stanzas of an OBO file."""
    terms: dict[str, _Term] = {}
    term = _Term()
    in_term_stanza = False
    for stanza, tag, value, synonym in _OBO_LINE.findall(decode_text(read_bytes(path)).text):
        if stanza:
            term = _Term()
            in_term_stanza = stanza == "Term"
        elif tag == "id" and in_term_stanza:
            terms[value.strip()] = term
        elif tag == "name":
            term.label = value.partition(" !")[0].strip().replace("\\", "")
        elif tag == "is_a":
            term.parent_codes += value.split()[:1]
        elif tag == "intersection_of" and len(operands := value.partition("!")[0].partition("{")[0].split()) == 1:
            term.parent_codes += operands  # a class; two operands are a relation and its target
        elif tag == "is_obsolete":
            term.is_active = not value.startswith("true")
        elif synonym:
            term.synonyms.append(synonym.replace("\\", ""))
    return _build_ontology(terms)


def read_owl(path: Path) -> Ontology:
    """Read the named classes of an OWL file in RDF/XML syntax."""
    terms: dict[str, _Term] = {}
    try:
        for _, element in ElementTree.iterparse(io.BytesIO(read_bytes(path))):
            iri = element.get(_RDF_ABOUT) or element.get(_RDF_ID)
            if not (element.tag.endswith("}Class") and iri) or iri.endswith("owl#Thing"):
                continue
            code = _shorten_iri(iri)
            term = terms.setdefault(code, _Term())
            for child in element:
                _apply_owl_property(term, child)
            del element[:]  # frees the parsed children; an enclosing class still needs the attributes
            term.parent_codes = [parent_code for parent_code in term.parent_codes if parent_code != code]
    except ElementTree.ParseError as error:
        raise ConsensumError(f"{path} is not OWL in RDF/XML ({error}). Export it in that syntax.") from error
    for code, term in terms.items():
        term.label = term.label or code
    return _build_ontology(terms)


def _apply_owl_property(term: _Term, element: ElementTree.Element) -> None:
    tag = element.tag.rpartition("}")[2]
    text = (element.text or "").strip()
    if tag == "subClassOf" and (parent_iri := element.get(_RDF_RESOURCE)):
        term.parent_codes.append(_shorten_iri(parent_iri))
    elif tag == "subClassOf":
        term.parent_codes += [_shorten_iri(iri) for child in element if (iri := child.get(_RDF_ABOUT))]
        term.parent_codes += _list_intersected_classes(element)
    elif tag == "equivalentClass":
        term.parent_codes += _list_intersected_classes(element)
    elif tag == "deprecated":
        term.is_active = text not in ("true", "1")
    elif tag in ("label", "prefLabel") and element.get(_XML_LANGUAGE, "en").startswith("en") and not term.label:
        term.label = text
    elif tag in _OWL_EXACT_SYNONYM_TAGS:
        term.synonyms.append(text)


def _list_intersected_classes(element: ElementTree.Element) -> list[str]:
    """Return the named classes of an intersection, each a superclass. Restrictions and unions have none."""
    codes = []
    for operand in element.iterfind("*/{*}intersectionOf/*"):
        if iri := operand.get(_RDF_ABOUT):
            codes.append(_shorten_iri(iri))
    for intersection in element.iterfind("*/{*}intersectionOf"):
        codes += _list_intersected_classes(intersection)
    return codes


def _shorten_iri(iri: str) -> str:
    """Return the local name of `iri`, with an OBO name such as `SYMP_0000462` written as `SYMP:0000462`."""
    local_name = iri[max(iri.rfind("/"), iri.rfind("#")) + 1 :]
    return _OBO_LOCAL_NAME.sub(r"\1:\2", local_name)


def read_rf2(release_directory: Path) -> Ontology:
    """Read the concepts, descriptions and is-a relationships of a SNOMED CT release."""
    terms = {code: _Term() for (code,) in _read_active_rows(release_directory, "Concept", "id")}
    for code, type_id, text in _read_active_rows(release_directory, "Description", "conceptId", "typeId", "term"):
        if code not in terms:
            continue
        if type_id == _RF2_FULL_NAME_TYPE:
            terms[code].label = _RF2_SEMANTIC_TAG.sub("", text)
        else:
            terms[code].synonyms.append(text)
    relationships = _read_active_rows(release_directory, "Relationship", "sourceId", "typeId", "destinationId")
    for code, type_id, parent_code in relationships:
        if code in terms and type_id == _RF2_IS_A_TYPE:
            terms[code].parent_codes.append(parent_code)
    return _build_ontology(terms)


def _read_active_rows(release_directory: Path, component: str, *columns: str) -> list[tuple[str, ...]]:
    """Return `columns` of the latest version of each row of an RF2 component, if that version is active."""
    paths = sorted(release_directory.rglob(f"sct2_{component}_*Snapshot*.txt"))
    paths = paths or sorted(release_directory.rglob(f"sct2_{component}_*.txt"))
    if not paths:
        raise ConsensumError(f"{release_directory} is not an RF2 release: sct2_{component}_*.txt was not found.")
    try:
        table = polars.scan_csv(paths, separator="\t", quote_char=None, infer_schema=False)
        latest = table.sort("effectiveTime", maintain_order=True).unique("id", keep="last", maintain_order=True)
        return latest.filter(polars.col("active") == "1").select(columns).drop_nulls().collect().rows()
    except polars.exceptions.PolarsError as error:
        raise ConsensumError(f"Cannot read {paths[0]}: {str(error).splitlines()[0]}") from error


def _build_ontology(terms: dict[str, _Term]) -> Ontology:
    """Return the ontology of the active terms. A term whose label is missing or shared is named with its code."""
    terms = {code: term for code, term in terms.items() if term.is_active}
    label_counts = Counter(term.label for term in terms.values())
    name_by_code = {}
    synonyms = {}
    for code, term in terms.items():
        if term.label and label_counts[term.label] == 1:
            name_by_code[code] = term.label
            if term.synonyms:
                synonyms[term.label] = term.synonyms
        else:
            name = f"{term.label} ({code})".removeprefix(" ")
            name_by_code[code] = name
            synonyms[name] = [*term.synonyms, term.label]
    parents = {
        name_by_code[code]: [name_by_code[parent] for parent in term.parent_codes if parent in name_by_code]
        for code, term in terms.items()
    }
    return Ontology(parents, synonyms, name_by_code)

import pytest

from consensum.errors import ConsensumError
from consensum.ontology.files import load_ontology
from consensum.ontology.terminologies import read_obo, read_rf2


def test_published_terminologies_load(data_directory):
    obo, owl, rf2 = (
        load_ontology(data_directory / "ontologies" / name) for name in ("symp.obo", "symp.owl", "snomed_sample")
    )
    term_count = 1020
    obsolete_count = 125
    assert len(obo.hierarchy.names) == term_count - obsolete_count
    assert set(obo.hierarchy.names) <= set(owl.hierarchy.names)
    assert len(rf2.codes) == 101


def test_read_obo_disambiguates_shared_labels(tmp_path):
    path = tmp_path / "terms.obo"
    path.write_text("[Term]\nid: A\nname: cold\n\n[Term]\nid: B\nname: cold\nis_a: A\n")
    ontology = read_obo(path)
    assert ontology.codes == {"A": "cold (A)", "B": "cold (B)"}
    assert ontology.find_concept("B") == ontology.hierarchy.index["cold (B)"]
    assert ontology.find_concept("cold") == ontology.hierarchy.index["cold (A)"]


def test_read_obo_matches_only_exact_synonyms(tmp_path):
    scopes = ("EXACT", "BROAD", "NARROW", "RELATED")
    synonyms = "".join(f'synonym: "{scope.lower()} ache" {scope} []\n' for scope in scopes)
    (tmp_path / "terms.obo").write_text(f"[Term]\nid: A\nname: pain\n{synonyms}")
    assert list(read_obo(tmp_path / "terms.obo").synonyms["pain"]) == ["exact ache"]


def test_owl_class_defined_by_equivalent_class_keeps_its_parent(tmp_path):
    (tmp_path / "terms.owl").write_text("""\
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#">
<owl:Class rdf:about="#head"/>
<owl:Class rdf:about="#pain"/>
<owl:Class rdf:about="#headache"><owl:equivalentClass><owl:Class><owl:intersectionOf rdf:parseType="Collection">
  <rdf:Description rdf:about="#pain"/>
  <owl:Restriction><owl:onProperty rdf:resource="#site"/><owl:someValuesFrom rdf:resource="#head"/></owl:Restriction>
</owl:intersectionOf></owl:Class></owl:equivalentClass></owl:Class>
</rdf:RDF>""")
    hierarchy = load_ontology(tmp_path / "terms.owl").hierarchy
    assert [hierarchy.names[parent] for parent in hierarchy.parents[hierarchy.index["headache"]]] == ["pain"]


def test_read_rf2_rejects_directory_without_release(tmp_path):
    with pytest.raises(ConsensumError, match="not an RF2 release"):
        read_rf2(tmp_path)

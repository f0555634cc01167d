import pytest

from consensum.errors import ConsensumError
from consensum.ontology.files import format_ontology_csv, load_ontology

OWL = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:o="urn:o#">
<owl:Class rdf:about="x/A"><rdfs:label>sound</rdfs:label></owl:Class>
<owl:Class rdf:about="x/B"><rdfs:label>bass</rdfs:label><rdfs:subClassOf rdf:resource="x/A"/>
<o:hasExactSynonym>low end</o:hasExactSynonym></owl:Class>
<owl:Class rdf:about="x/C"><rdfs:label>hiss</rdfs:label><owl:deprecated>true</owl:deprecated></owl:Class></rdf:RDF>"""
CONTENT_BY_FILE_NAME = {
    "plain.csv": "concept,parent,synonyms\nbass,sound,low end\n",
    "spreadsheet.csv": "\ufeffMy aspects\r\n\r\nConcept;Parent;Synonyms\r\nsound;;\r\n;;\r\nbass;Sound;low end\r\n",
    "tree.yaml": "sound:\n  bass:\n    synonyms: [low end]\n",
    "records.yaml": "- {concept: sound, parent: null}\n- {concept: bass, parent: sound, synonyms: low end}\n",
    "terms.obo": "[Term]\nid: A\nname: sound\n\n"
    '[Term]\nid: B\nname: bass\nis_a: A ! sound\nsynonym: "low end" EXACT []\n\n'
    "[Term]\nid: C\nname: hiss\nis_obsolete: true\n",
    "terms.owl": OWL,
}


def load_content(path, content):
    path.write_text(content)
    return load_ontology(path)


@pytest.mark.parametrize("file_name", CONTENT_BY_FILE_NAME)
def test_all_formats_load_the_same_ontology(tmp_path, file_name):
    ontology = load_content(tmp_path / file_name, CONTENT_BY_FILE_NAME[file_name])
    names = ontology.hierarchy.names
    assert sorted(names) == ["bass", "sound"]
    assert names[ontology.hierarchy.root] == "sound"
    mentions = ontology.find_mentions("The Low End has no hiss.", extra_phrases={})
    assert [names[mention.concept] for mention in mentions] == ["bass"]


@pytest.mark.parametrize(
    ("file_name", "content", "expected_message"),
    [
        ("cycle.csv", "concept,parent\na,top\nb,a\na,b\n", r"cycle: (a -> b -> a|b -> a -> b)"),
        ("single.csv", "concept,parent\nsound,\n", "between 2 and"),
        ("unnamed.csv", "concept,parent\nbass,sound\n,sound\n", "no concept, under 'sound'"),
        ("broken.yaml", "sound: [bass", "not valid YAML"),
        ("turtle.owl", "@prefix owl: <urn:owl#> .", "not OWL in RDF/XML"),
    ],
)
def test_load_ontology_rejects_invalid_file(tmp_path, file_name, content, expected_message):
    with pytest.raises(ConsensumError, match=expected_message):
        load_content(tmp_path / file_name, content)


def test_csv_synonyms_are_split_only_at_bars(tmp_path):
    ontology = load_content(
        tmp_path / "ontology.csv", 'concept,parent,synonyms\npain,symptom,"ache, dull; deep|soreness"\n'
    )
    assert list(ontology.synonyms["pain"]) == ["ache, dull; deep", "soreness"]


def test_format_ontology_csv_round_trips(tmp_path):
    content = "concept,parent,synonyms\nbass,sound,low end|lows\nbass,music,\nsound,all,\nmusic,all,\n"
    ontology = load_content(tmp_path / "input.csv", content)
    reloaded = load_content(tmp_path / "output.csv", format_ontology_csv(ontology))
    assert reloaded.hierarchy.names == ontology.hierarchy.names
    assert reloaded.hierarchy.parents == ontology.hierarchy.parents
    assert reloaded.phrases == ontology.phrases

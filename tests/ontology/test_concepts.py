from consensum.ontology.concepts import Ontology

ONTOLOGY = Ontology(
    parents={"battery": ["phone"], "battery life": ["battery"], "price": ["phone"]},
    synonyms={"price": ["cost", "battery", "the"]},
)


def list_mentions(sentence, extra_phrases):
    return [
        (ONTOLOGY.hierarchy.names[mention.concept], sentence[mention.start : mention.end])
        for mention in ONTOLOGY.find_mentions(sentence, extra_phrases=extra_phrases)
    ]


def test_find_mentions_takes_longest_match_and_skips_function_words():
    mentions = list_mentions("The Battery life justifies the costs.", extra_phrases={})
    assert mentions == [("battery life", "Battery life"), ("price", "costs")]


def test_find_mentions_prefers_ontology_to_extra_phrases():
    extra_phrases = dict.fromkeys([("acme", "one"), ("cost",)], ONTOLOGY.hierarchy.root)
    assert list_mentions("Acme One: low cost", extra_phrases) == [("phone", "Acme One"), ("price", "cost")]


def test_find_concept_prefers_name_to_synonym():
    assert ONTOLOGY.find_concept("Battery") == ONTOLOGY.hierarchy.index["battery"]
    assert ONTOLOGY.find_concept("screen") is None

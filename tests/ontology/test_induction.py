import csv
import io
from importlib.util import find_spec

import pytest

from consensum.ontology.induction import build_ontology
from consensum.opinions.aspects import load_mean_noun_embedding
from tests.helpers import PROJECT_ROOT


def test_build_ontology_merges_synonyms_and_nests_narrow_aspects():
    ontology = build_ontology(
        aspect_counts={"sound": 50, "sound quality": 20, "battery": 40, "battery life": 10},
        item_term_counts={"product": 30, "speaker": 10},
        generic_names=["product"],
        broad_names=["sound", "battery"],
        mean_embedding=load_mean_noun_embedding(),
    )
    names = ontology.hierarchy.names
    parents = {
        name: [names[index] for index in row] for name, row in zip(names, ontology.hierarchy.parents, strict=True)
    }
    assert parents == {"speaker": [], "sound": ["speaker"], "battery": ["speaker"], "battery life": ["battery"]}
    assert ontology.synonyms["sound"] == ["sound quality"]
    assert ontology.synonyms["speaker"] == ["product"]


@pytest.mark.parametrize("extractor", ["default", "double-propagation"])
def test_exported_ontology_gives_the_same_opinions(run_cli, tmp_path, extractor):
    if extractor == "double-propagation" and not find_spec("en_core_web_sm"):
        pytest.skip("spaCy's English pipeline is not installed")
    reviews_path = PROJECT_ROOT / "sample/test.jsonl"
    ontology_path = tmp_path / "ontology.csv"
    run_cli("ontology", reviews_path, "--extractor", extractor, "-o", ontology_path)
    parents = {row["concept"]: row["parent"] for row in csv.DictReader(ontology_path.read_text().splitlines())}
    assert parents["bass"] == "sound"
    assert {"battery", "price"} < set(parents)
    assert "time" not in parents

    opinions_csv = run_cli("opinions", reviews_path, "--ontology", ontology_path, "--format", "csv")
    assert opinions_csv == run_cli("opinions", reviews_path, "--extractor", extractor, "--format", "csv")
    assert len({(row["item"], row["review"]) for row in csv.DictReader(io.StringIO(opinions_csv))}) == 15 * 16

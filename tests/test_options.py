import tarfile

import pytest

import consensum
from consensum.options import Options, list_option_specs
from consensum.registry import SUMMARIZERS
from tests.helpers import PROJECT_ROOT, REVIEWS


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"k": 0}, "k must be an integer of at least 1, got 0"),
        ({"solver": "exakt"}, "Did you mean 'exact'"),
        ({"time_limit": 5}, "time_limit requires solver='exact' or 'ilp', got solver='auto'"),
        ({"focus": "sound", "focus_file": "a.csv"}, "--focus and --focus-file are exclusive"),
        ({"ontology": "a.csv", "extractor": "double-propagation"}, "--ontology and --extractor are exclusive"),
        ({"method": "lexrank", "solver": "exact"}, "The method lexrank does not support --solver"),
        ({"method": "textrank", "unit": "reviews"}, "does not support --unit"),
    ],
)
def test_invalid_options_are_rejected(options, expected_message):
    with pytest.raises(consensum.ConsensumError, match=expected_message):
        consensum.summarize(REVIEWS, **options)


@pytest.mark.parametrize("options", [{"sentiment": "accurate"}, {"extractor": "double-propagation"}, {"epsilon": 0.1}])
def test_model_rejects_options_that_it_would_ignore(tmp_path, options):
    with tarfile.open(PROJECT_ROOT / "tests/fixtures/format_v1/project.tar.xz") as archive:
        archive.extractall(tmp_path)
    with pytest.raises(consensum.ConsensumError, match=f"This model does not support --{next(iter(options))}"):
        consensum.summarize(REVIEWS, model=tmp_path / "models/submodular", **options)


@pytest.mark.parametrize("name", SUMMARIZERS)
def test_summarizer_declares_existing_options(name):
    assert SUMMARIZERS[name].load_class().supported_options <= list_option_specs(Options).keys()

"""One run that trains, evaluates and registers every system at a tiny size."""

import json

import pytest

from consensum.registry import SUMMARIZERS, TRAINABLES
from tests.helpers import PROJECT_ROOT, run_command
from tests.integration.projects import (
    FUNCTION_SYSTEM,
    copy_project,
    format_overrides,
    open_client,
    read_summaries,
    search_runs,
    summarize_with_uri,
)
from tests.summarizers.writer.tiny_backbone import create_tiny_backbone

USER_SYSTEMS = ["longest", "shortest"]
OVERRIDES = {
    "systems": f"[{','.join(SUMMARIZERS)}]",
    "own_systems": f"[{','.join(USER_SYSTEMS)}]",
    "vocabulary.dimensions": 8,
    "vocabulary.epochs": 2,
    "condense.hidden": 8,
    "condense.epochs": 1,
    "summarunner.epochs": 1,
    "abstract.epochs": 1,
    "decoding.max_length": 8,
    "writer.backbone": "backbone",
    "writer.brief_tokens": 32,
    "writer.max_examples": 16,
    "writer.checks_per_epoch": 1,
    "drafting.beams": 2,
    "drafting.checked": 1,
    "background.pool": 50,
    "customization.items": 2,
    "gate.challengers": "[fixed-sentence,coverage,longest,shortest]",
    "gate.items": 8,
    "gate.significance": 0.5,
    "opinions.tune_on_ratings": "true",
    "opinions.sentiment": "tuned",
    "opinions.max_reviews": 16,
    "coverage.k": "[3]",
    "solvers.items": 1,
}


def read_documented_class_system():
    """Return the example of a `System` class in the manual."""
    blocks = (PROJECT_ROOT / "docs/train.md").read_text().split("```python\n")
    return next(block.partition("```")[0] for block in blocks if "class System" in block.partition("```")[0])


@pytest.fixture(scope="module")
def finished_project(tmp_path_factory):
    project = tmp_path_factory.mktemp("all-systems")
    run_command("consensum", "init", ".", cwd=project)
    create_tiny_backbone(project / "backbone")
    (project / "systems").mkdir()
    (project / "systems/longest.py").write_text(FUNCTION_SYSTEM)
    (project / "systems/shortest.py").write_text(read_documented_class_system())
    assert "Skipping" not in run_command("consensum", "run", *format_overrides(OVERRIDES), cwd=project)
    return project


def test_every_system_is_trained_and_evaluated(finished_project):
    assert list(json.loads((finished_project / "reports/scores.json").read_text())) == [*SUMMARIZERS, *USER_SYSTEMS]
    trained_names = {run.data.tags["consensum.name"] for run in search_runs(finished_project, kind="training")}
    assert trained_names >= {*TRAINABLES, *USER_SYSTEMS}
    assert len(search_runs(finished_project, kind="customization")) == 4


def test_trained_systems_and_challengers_are_registered(finished_project):
    registered_names = {model.name for model in open_client(finished_project).search_registered_models()}
    trained_systems = SUMMARIZERS.keys() & TRAINABLES.keys()
    assert registered_names == {*trained_systems, "fixed-sentence", "coverage", *USER_SYSTEMS, "summarizer"}


def test_untrained_method_becomes_champion(finished_project):
    results = json.loads((finished_project / "reports/gate.json").read_text())
    assert results["fixed-sentence"]["decision"] == "refused: not better than a template"
    assert results["coverage"]["decision"] == "promoted"
    assert all("p_value" in results[name] for name in USER_SYSTEMS)
    summaries = summarize_with_uri(finished_project, uri="models:/summarizer/1")
    assert summaries == read_summaries(finished_project, system="coverage")


@pytest.mark.parametrize("name", USER_SYSTEMS)
def test_registered_user_system_reproduces_its_summaries(finished_project, name):
    summaries = summarize_with_uri(finished_project, uri=f"models:/{name}/1")
    assert summaries == read_summaries(finished_project, system=f"own/{name}")


def test_rebuild_reproduces_a_version(finished_project, tmp_path):
    project = copy_project(finished_project, tmp_path)
    run_command("consensum", "rebuild", "models:/submodular/1", tmp_path / "rebuilt", cwd=project)
    weights_name = "models/submodular/weights.safetensors"
    assert (tmp_path / "rebuilt" / weights_name).read_bytes() == (project / weights_name).read_bytes()

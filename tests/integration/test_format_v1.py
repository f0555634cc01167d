"""What release 0.1.0 stored still opens: its models, its MLflow store and its project."""

import json
import os
import sys
import tarfile
from collections import Counter

import mlflow
import pandas
import pytest

import consensum
from consensum.opinions.estimators import load_estimator
from consensum.pipeline.installation import TEMPLATE_DIRECTORY
from consensum.project import Project
from consensum.registry import TRAINABLES
from consensum.tracking.store import TrackingStore
from consensum.training.artifact import ModelArtifact
from tests.helpers import PROJECT_ROOT, load_sample, run_command
from tests.integration.projects import commit_all, open_client, search_runs

FIXTURE_DIRECTORY = PROJECT_ROOT / "tests/fixtures/format_v1"
EXPECTED = json.loads((FIXTURE_DIRECTORY / "expected.json").read_text())
RECORDS = [{"id": item.id, "name": item.name, "reviews": item.texts} for item in load_sample("test")[:3]]
GENERATED_FILES = ("dvc.yaml", "flows/retrain.py", "flows/schedule.py")


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "project"
    with tarfile.open(FIXTURE_DIRECTORY / "project.tar.xz") as archive:
        archive.extractall(root)
    monkeypatch.chdir(root)
    return root


def summarize_texts(model, **options):
    return [summary.summary for summary in consensum.summarize(RECORDS, model=model, **options)]


@pytest.mark.parametrize("system", EXPECTED["summaries"])
def test_stored_summarizer_gives_the_same_summaries(project, system):
    expected = EXPECTED["summaries"][system]
    assert summarize_texts(model=project / "models" / system) == expected["default"]
    assert summarize_texts(model=f"models:/{system}/1", words=8) == expected["words_8"]


@pytest.mark.parametrize("system", EXPECTED["summaries"])
def test_logged_model_loads_through_pyfunc(project, system):
    with TrackingStore.open(Project(project)).activate():
        model = mlflow.pyfunc.load_model(f"models:/{system}/1")
    frame = pandas.DataFrame(RECORDS)
    assert model.predict(frame)["summary"].tolist() == EXPECTED["summaries"][system]["default"]
    assert model.predict(frame, params={"words": 8})["summary"].tolist() == EXPECTED["summaries"][system]["words_8"]


@pytest.mark.parametrize(
    ("name", "directory", "tolerance"), [("doc2vec", "doc2vec", 1e-3), ("tuned", "tuned-sentiment", 0.03)]
)
def test_stored_estimator_gives_the_same_scores(project, name, directory, tolerance):
    scores = load_estimator(name).score(EXPECTED["sentiment"]["texts"])
    assert scores.tolist() == pytest.approx(EXPECTED["sentiment"][directory], abs=tolerance)


@pytest.mark.parametrize("name", ["vocabulary", "condense", "background", "regress"])
def test_stored_component_survives_load_and_save(project, tmp_path, name):
    model_directory = project / "work/weights" / name
    TRAINABLES[name].load_class().load(model_directory, device="cpu").save(tmp_path / "saved")
    assert ModelArtifact.load(model_directory).kind == TRAINABLES[name].kind
    for path in model_directory.iterdir():
        assert (tmp_path / "saved" / path.name).read_bytes() == path.read_bytes()


def test_store_keeps_its_runs_versions_and_champion(project):
    assert (
        summarize_texts(model="models:/summarizer@champion") == EXPECTED["summaries"][EXPECTED["champion"]]["default"]
    )
    assert {kind: len(search_runs(project, kind=kind)) for kind in EXPECTED["runs"]} == EXPECTED["runs"]
    versions = open_client(project).search_model_versions()
    assert Counter(version.name for version in versions) == EXPECTED["model_versions"]


def test_library_call_leaves_the_host_process_unchanged(project):
    code = f"""import logging, os, mlflow, torch, transformers, consensum
mlflow.set_tracking_uri("sqlite:///host.db")
del os.environ["MLFLOW_TRACKING_URI"]
def read_state():
    levels = [logging.getLogger(name).level for name in ("", "mlflow", "transformers", "consensum")]
    prefixes = ("MLFLOW", "PREFECT", "DVC", "HF_", "ONEDNN", "LRU_", "DO_NOT")
    return mlflow.get_tracking_uri(), levels, {{k: v for k, v in os.environ.items() if k.startswith(prefixes)}}
before = read_state()
consensum.summarize({RECORDS[:1]!r}, model="models:/consensus-writer/1")
assert read_state() == before, (read_state(), before)"""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ONEDNN", "LRU_", "MLFLOW_LOG", "MLFLOW_ENABLE"))
    }
    run_command(sys.executable, "-c", code, cwd=project, env=environment)


def test_run_upgrades_the_project_and_keeps_its_champion(project):
    (project / "src").mkdir(exist_ok=True)
    (project / "src/consensum").symlink_to(PROJECT_ROOT / "src/consensum")
    run_command("git", "init", cwd=project)
    commit_all(project)
    params = (project / "params.yaml").read_text()
    assert "Replaced dvc.yaml" in run_command("consensum", "run", "doc2vec", cwd=project)
    for name in GENERATED_FILES:
        assert (project / name).read_text() == (TEMPLATE_DIRECTORY / name).read_text()
    assert (project / "params.yaml").read_text() == params
    assert not (project / "src").exists()
    trained_names = [run.data.tags["consensum.name"] for run in search_runs(project, kind="training")]
    assert trained_names.count("doc2vec") == 2
    assert (
        summarize_texts(model="models:/summarizer@champion") == EXPECTED["summaries"][EXPECTED["champion"]]["default"]
    )


@pytest.mark.parametrize("name", ["dvc.yaml", "flows/retrain.py"])
def test_edited_file_is_kept_and_its_change_is_explained(project, run_cli, name):
    edited_content = (project / name).read_text() + "# edited\n"
    (project / name).write_text(edited_content)
    replacement = f".consensum/upgrade/{(project / name).name}.new"
    assert replacement in run_command("consensum", "init", ".", cwd=project)
    assert replacement in run_cli("run", expect_failure=True)
    assert (project / name).read_text() == edited_content
    assert (project / replacement).read_text() == (TEMPLATE_DIRECTORY / name).read_text()
    assert "consensum.flows" in (project / "flows/schedule.py").read_text()

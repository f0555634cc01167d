"""One real run of the flow on the sample. Tests that change the project work on a copy."""

import hashlib
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from consensum.project import Project
from consensum.tracking.champion import promote_version
from consensum.tracking.store import TrackingStore
from tests.helpers import (
    BIN_DIRECTORY,
    PROJECT_ROOT,
    find_free_port,
    load_sample,
    run_command,
    start_server,
    wait_until,
)
from tests.integration.projects import (
    FUNCTION_SYSTEM,
    commit_all,
    copy_project,
    open_client,
    read_summaries,
    search_runs,
    summarize_with_uri,
)

MODEL = "condense-abstract"
CHAMPION_URI = "models:/summarizer@champion"
TRAINING_RUNS = {"vocabulary", "condense", "background", MODEL, "doc2vec", "longest"}


@pytest.fixture(scope="module")
def finished_project(tmp_path_factory):
    project = tmp_path_factory.mktemp("sample")
    run_command("consensum", "init", ".", cwd=project)
    (project / "systems").mkdir()
    (project / "systems/longest.py").write_text(FUNCTION_SYSTEM)
    assert "| longest |" in run_command("consensum", "run", "-S", "own_systems=[longest]", cwd=project)
    commit_all(project)
    return project


@pytest.fixture
def project(finished_project, tmp_path):
    return copy_project(finished_project, tmp_path)


def test_model_writes_item_specific_summaries(finished_project):
    scores = json.loads((finished_project / "reports/scores.json").read_text())
    assert scores[MODEL]["lift_rouge1"] > 10
    assert scores[MODEL]["distinct"] > 70
    assert scores["fixed-sentence"]["lift_rouge1"] == 0


def test_mlflow_runs_are_grouped_and_comparable(finished_project):
    client = open_client(finished_project)
    (parent,) = search_runs(finished_project, kind="pipeline")
    evaluations = search_runs(finished_project, kind="evaluation")
    assert len(evaluations) == 5
    assert len({frozenset(key for key in run.data.metrics if "/" not in key) for run in evaluations}) == 1
    trainings = {run.data.tags["consensum.name"]: run for run in search_runs(finished_project, kind="training")}
    assert set(trainings) == TRAINING_RUNS
    for run in [*evaluations, *trainings.values()]:
        assert (run.info.status, run.data.tags["mlflow.parentRunId"]) == ("FINISHED", parent.info.run_id)
        assert len(run.data.tags["mlflow.source.git.commit"]) == 40
        assert run.data.tags["data.train.md5"]
    losses = [point.value for point in client.get_metric_history(trainings[MODEL].info.run_id, key="dev_loss")]
    assert min(losses) < losses[0] / 2
    solver_runs = search_runs(finished_project, kind="coverage")
    backends = {run.data.params["solver"]: run.data.tags["backend"] for run in solver_runs}
    assert backends == {"auto": "none", "greedy": "none", "exact": "gurobi", "ilp": "gurobi", "rounding": "gurobi"}
    assert len(client.list_artifacts(parent.info.run_id)) == 4  # three figures and the report


def test_prefect_records_each_stage_and_the_gate_decision(finished_project):
    with closing(sqlite3.connect(finished_project / ".consensum/prefect/prefect.db")) as database:
        tasks = {name.rpartition("-")[0] for (name,) in database.execute("SELECT name FROM task_run")}
        (artifact,) = database.execute("SELECT data FROM artifact WHERE key = 'gate'").fetchone()
    assert {"ingest", "condense", f"generate@{MODEL}", "evaluate"} < tasks
    assert "promoted" in artifact
    champion = open_client(finished_project).get_model_version_by_alias(name="summarizer", alias="champion")
    assert champion.tags["gate.decision"] == "promoted"


def test_second_run_does_nothing(project):
    assert "up to date" in run_command("consensum", "run", cwd=project)
    assert json.loads(run_command("dvc", "status", "--json", cwd=project)) == {}
    assert "Running" not in run_command("dvc", "repro", cwd=project)
    assert "lift_rouge1" in run_command("dvc", "metrics", "show", cwd=project)
    assert len(open_client(project).search_model_versions()) == 2


def test_decoding_parameter_invalidates_only_generation(project):
    params_path = project / "params.yaml"
    params_path.write_text(params_path.read_text().replace("beam_size: 5", "beam_size: 4"))
    stale_stages = json.loads(run_command("dvc", "status", "--json", cwd=project))
    assert f"generate@{MODEL}" in stale_stages
    assert all(name.startswith("generate") for name in stale_stages)


def test_code_change_invalidates_only_the_stages_that_use_it(project, tmp_path):
    package = shutil.copytree(PROJECT_ROOT / "src/consensum", tmp_path / "src/consensum")
    with (package / "opinions/double_propagation.py").open("a") as source_file:
        source_file.write("EDITED = True\n")
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    run_command("dvc", "repro", "--force", "fingerprint", cwd=project, env=environment)
    stale_stages = json.loads(run_command("dvc", "status", "--json", cwd=project))
    assert set(stale_stages) == {"opinions", "generate-simple", "generate-coverage", "methods"}


@pytest.mark.parametrize("mode", ["--temp", "--queue"])
def test_experiment_runs_outside_the_workspace(project, mode):
    run_count = len(search_runs(project, kind="training"))
    run_command(
        "dvc", "exp", "run", mode, "--name", "small", "-S", "doc2vec.dimensions.sample=4", "doc2vec", cwd=project
    )
    if mode == "--queue":
        run_command("dvc", "exp", "run", "--run-all", cwd=project)
    assert "small" in run_command("dvc", "exp", "list", cwd=project)
    runs = search_runs(project, kind="training")
    assert len(runs) == run_count + 1
    assert (runs[0].data.params["doc2vec.dimensions"], runs[0].info.status) == ("4", "FINISHED")
    assert not run_command("git", "status", "--porcelain", cwd=project)


def test_logged_model_loads_in_a_new_process_and_holds_no_code(finished_project):
    item = load_sample("test")[0]
    code = f"""import mlflow, pandas
mlflow.set_tracking_uri("sqlite:///mlruns/mlflow.db")
frame = pandas.DataFrame({{"name": [{item.name!r}], "reviews": [{item.texts!r}]}})
print(mlflow.pyfunc.load_model("models:/{MODEL}/1").predict(frame)["summary"][0])"""
    assert read_summaries(finished_project, MODEL)[0] in run_command(sys.executable, "-c", code, cwd=finished_project)
    (descriptor_path,) = (finished_project / "mlruns").rglob("MLmodel")
    assert not list(descriptor_path.parent.rglob("*.py"))
    assert str(PROJECT_ROOT) not in descriptor_path.read_text()


def test_best_worst_study_is_logged(project, run_cli, monkeypatch):
    monkeypatch.chdir(project)
    sheet = run_cli("study-sheet", MODEL, "coverage", "reference")
    (project / "sheet.csv").write_text(sheet.replace(",,,,,,\n", ",A,B,A,C,B,C\n"))
    assert "grammaticality" in run_cli("study-score", "sheet.csv")
    assert "correctness/coverage" in search_runs(project, kind="study")[0].data.metrics


def test_clone_restores_the_store_without_training_and_can_be_moved(project, tmp_path):
    clone = tmp_path / "clone"
    run_command("dvc", "remote", "add", "--local", "storage", tmp_path / "storage", cwd=project)
    run_command("dvc", "push", "-r", "storage", cwd=project)
    run_command("git", "clone", project, clone, cwd=tmp_path)
    run_command("dvc", "remote", "add", "--default", "storage", tmp_path / "storage", cwd=clone)
    run_command("dvc", "pull", cwd=clone)
    assert "up to date" in run_command("consensum", "run", cwd=clone)
    for kind in ("training", "evaluation", "coverage", "selection"):
        assert len(search_runs(clone, kind=kind)) == len(search_runs(project, kind=kind))
    assert summarize_with_uri(clone.move(tmp_path / "moved"), CHAMPION_URI) == read_summaries(project, MODEL)


def test_killed_training_resumes_to_the_same_weights_and_runs_never_overlap(project):
    weights_path = project / f"work/weights/{MODEL}/weights.safetensors"
    expected_weights = weights_path.read_bytes()
    command = [BIN_DIRECTORY / "dvc", "repro", "--force", "--single-item", "abstract"]
    with subprocess.Popen(command, cwd=project, start_new_session=True) as killed_run:
        wait_until((project / f".consensum/checkpoints/{MODEL}.safetensors").exists)
        os.killpg(killed_run.pid, signal.SIGKILL)
    assert search_runs(project, kind="training")[0].info.status == "RUNNING"
    cache_name = hashlib.md5(expected_weights).hexdigest()
    (project / ".dvc/cache/files/md5" / cache_name[:2] / cache_name[2:]).unlink()  # or DVC would restore the weights
    command = [BIN_DIRECTORY / "consensum", "run", "abstract"]
    with subprocess.Popen(command, cwd=project, stderr=subprocess.PIPE, text=True) as resumed_run:
        assert any(line.startswith("== ") for line in resumed_run.stderr)
        assert "Another run" in run_command("consensum", "run", cwd=project, expect_failure=True)
        assert "Resuming from step" in resumed_run.stderr.read()
        assert resumed_run.wait() == 0
    assert weights_path.read_bytes() == expected_weights
    statuses = [run.info.status for run in search_runs(project, kind="training")]
    assert statuses == ["FINISHED"] * (len(TRAINING_RUNS) + 1)


def test_full_disk_is_permanent_and_unreachable_server_is_transient(project):
    report_path = project / "reports/comparison.md"
    expected_report = report_path.read_text()
    report_path.unlink()
    report_path.symlink_to("/dev/full")
    command = [BIN_DIRECTORY / "consensum", "stage", "compare"]
    full_disk = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert full_disk.returncode == 1
    assert "No space left" in full_disk.stderr and "Traceback" not in full_disk.stderr
    report_path.unlink()
    variables = {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{find_free_port()}", "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"}
    assert subprocess.run(command, cwd=project, env=os.environ | variables).returncode == os.EX_TEMPFAIL
    assert report_path.read_text() == expected_report


def test_server_follows_a_rollback_without_a_failed_request(project):
    client = open_client(project)
    first = client.get_model_version_by_alias(name="summarizer", alias="champion")
    promote_version(TrackingStore.open(Project(project)), version=first, tags={})
    item = load_sample("test")[0]
    request = {"reviews": [{"id": "x", "name": item.name, "reviews": item.texts}], "model": True}
    stop_event = threading.Event()
    with start_server("consensum", "serve", cwd=project) as (url, _), ThreadPoolExecutor() as pool:

        def collect_summaries():
            summaries = set()
            while not stop_event.wait(timeout=0.2):
                summaries.add(httpx.post(f"{url}/summarize", json=request, timeout=120).json()[0]["summary"])
            return summaries

        assert httpx.get(f"{url}/health").json()["model"] == "models:/summarizer/2"
        futures = [pool.submit(collect_summaries) for _ in range(3)]
        try:
            run_command("consensum", "rollback", cwd=project)
            wait_until(lambda: httpx.get(f"{url}/health").json()["model"] == "models:/summarizer/1")
        finally:
            stop_event.set()
        assert [future.result() for future in futures] == [{read_summaries(project, MODEL)[0]}] * 3
    assert "first champion" in run_command("consensum", "rollback", cwd=project, expect_failure=True)


def test_scheduled_run_on_unchanged_data_registers_nothing(project):
    version_count = len(open_client(project).search_model_versions())
    environment = os.environ | {"PREFECT_RUNNER_POLL_FREQUENCY": "1"}
    with start_server("consensum", "schedule", "--cron", "0 3 1 1 *", cwd=project, env=environment) as (url, _):
        api = httpx.Client(base_url=f"{url}/api", timeout=60)
        (deployment,) = wait_until(lambda: api.post("/deployments/filter").json())
        assert deployment["schedules"][0]["schedule"]["cron"] == "0 3 1 1 *"
        run = api.post(f"/deployments/{deployment['id']}/create_flow_run", json={"state": {"type": "SCHEDULED"}}).json()
        wait_until(lambda: api.get(f"/flow_runs/{run['id']}").json()["end_time"])
        assert api.get(f"/flow_runs/{run['id']}").json()["state_type"] == "COMPLETED"
    assert len(open_client(project).search_model_versions()) == version_count


def test_documented_commands_run(project):
    """Those in blocks marked `sh`; the others install, serve or need the reader's files."""
    pages = [PROJECT_ROOT / "README.md", *sorted(PROJECT_ROOT.glob("docs/*.md"))]
    blocks = [*page.read_text().split("```sh\n")[1:] for page in pages]
    assert len(blocks) >= 3
    script = "\n".join(block.partition("```")[0] for block in blocks)
    environment = os.environ | {"PATH": f"{BIN_DIRECTORY}:{os.environ['PATH']}"}
    run_command("bash", "-e", "-o", "pipefail", "-c", script, cwd=project, env=environment)

import re
import tomllib

from consensum.pipeline.scaffold import TEMPLATE_FILES
from tests.helpers import PROJECT_ROOT


def test_wheel_carries_every_template_file():
    build = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    assert build["targets"]["wheel"]["force-include"] == {name: f"consensum/template/{name}" for name in TEMPLATE_FILES}


def test_init_keeps_edited_files(run_cli, project):
    project.params_path.write_text("edited")
    run_cli("init", project.root)
    assert project.params_path.read_text() == "edited"


def test_project_has_no_internal_path_or_import(project):
    for name in TEMPLATE_FILES:
        content = (project.root / name).read_text()
        assert "src/consensum" not in content, name
        assert set(re.findall(r"(?:from|import) (consensum[\w.]*)", content)) <= {"consensum.flows"}, name
    assert (project.root / "dvc.yaml").stat().st_size <= 12_000


def test_run_outside_a_project_names_the_missing_file(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "dvc.yaml was not found" in run_cli("run", expect_failure=True)

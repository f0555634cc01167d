import re
from dataclasses import replace

import pytest
import yaml

from consensum.pipeline.parameter_file import update_parameter_file
from consensum.pipeline.parameters import build_schema, list_parameter_names, load_parameters, parse_parameters
from consensum.pipeline.runner import DvcRunner
from tests.helpers import PROJECT_ROOT, run_command


def test_every_parameter_reruns_a_stage_and_is_documented():
    stages = yaml.safe_load((PROJECT_ROOT / "dvc.yaml").read_text())["stages"].values()
    tracked_names = {*stage.get("do", stage).get("params", ()) for stage in stages}
    manual = (PROJECT_ROOT / "docs/parameters.md").read_text()
    for name in list_parameter_names():
        assert {name, name.partition(".")[0]} & {*tracked_names, "ranks", "scheduler"}, name
        assert re.search(rf"[`.]{name.rpartition('.')[2]}`", manual), name


@pytest.mark.parametrize(
    ("override", "expected_message"),
    [
        ("abstract.epoch=3", "Did you mean 'abstract.epochs'"),
        ("abstract.epochs=many", "valid integer"),
        ("abstract.dropout=2", "less than 1"),
        ("data.source=nowhere", "does not exist"),
        ("systems=[lexrnak]", "Did you mean 'lexrank'"),
        ("gate.challengers=[mine]", "unknown system 'mine'"),
    ],
)
def test_invalid_override_is_rejected_before_any_change(run_cli, project, override, expected_message):
    assert expected_message in run_cli("run", "-S", override, expect_failure=True)
    assert not run_command("git", "status", "--porcelain", cwd=project.root)


def test_defaults_equal_the_full_values_of_the_template(project):
    assert load_parameters(project).condense.hidden == 64
    update_parameter_file(project, overrides=["data.source=sample/train.jsonl"])
    defaults = build_schema()()
    assert load_parameters(project) == replace(defaults, data=replace(defaults.data, source="sample/train.jsonl"))


def test_missing_parameters_take_their_defaults(project):
    params = parse_parameters({"abstract": {"epochs": 3}, "gate": None}, project)
    assert (params.abstract.epochs, params.abstract.batch_size, params.gate.items) == (3, 8, 100)


@pytest.mark.parametrize("content", ["", "seed: 7  # chosen by hand\nextracts: {count: 2}\n"])
def test_defaults_that_dvc_tracks_are_added(project, content):
    project.params_path.write_text(content)
    expected = load_parameters(project)
    update_parameter_file(project)
    assert load_parameters(project) == expected
    assert content.partition("\n")[0] in project.params_path.read_text()
    for stage in DvcRunner(project).stages:
        for dependency in stage.params:
            assert set(dependency.read_params()) == set(dependency.params), stage

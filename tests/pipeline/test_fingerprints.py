import re

import pytest

from consensum.pipeline.fingerprints import collect_stage_sources
from consensum.pipeline.forkserver import COMMAND_PREFIX
from consensum.pipeline.installation import PACKAGE_DIRECTORY
from consensum.pipeline.runner import DvcRunner
from consensum.registry import SUMMARIZERS

SOURCES = collect_stage_sources()


def list_affected_fingerprints(source_name):
    assert (PACKAGE_DIRECTORY / source_name).exists()
    return {name for name, paths in SOURCES.items() if PACKAGE_DIRECTORY / source_name in paths}


@pytest.mark.parametrize(
    ("source_name", "affected", "unaffected_pattern"),
    [
        ("opinions/double_propagation.py", {"opinions", "preset"}, r"(train|generate)-.*|gate"),
        ("summarizers/condense_abstract/beam.py", {"generate-condense-abstract", "gate", "customize"}, r"train-.*"),
        ("summarizers/condense_abstract/attention.py", {"train-condense-abstract"}, r"train-(condense|summarunner)"),
        ("summarizers/condense_abstract/glove.py", {"train-vocabulary"}, r".*-consensus-writer"),
        ("summarizers/writer/candidates.py", {"generate-consensus-writer"}, r"train-.*"),
        ("summarizers/baselines/summarunner.py", {"generate-summarunner-s2s"}, r".*-condense-abstract"),
        ("training/trainer.py", {"train-condense", "train-consensus-writer"}, r"train-(vocabulary|regress)"),
        ("opinions/data/graded.txt", {"opinions", "train-background", "train-consensus-writer"}, r"train-condense"),
        ("coverage/solvers/greedy.py", {"solvers", "methods", "preset"}, r"train-.*"),
        ("registry.py", set(), r".*"),
    ],
)
def test_source_file_affects_only_its_stages(source_name, affected, unaffected_pattern):
    fingerprints = list_affected_fingerprints(source_name)
    assert affected <= fingerprints
    assert not [name for name in fingerprints if re.fullmatch(unaffected_pattern, name)]


def test_each_command_depends_on_its_fingerprint(project):
    used_fingerprints = set()
    for stage in DvcRunner(project).stages:
        expected = set()
        for command in stage.cmd if isinstance(stage.cmd, list) else [stage.cmd]:
            name, *arguments = command.removeprefix(f"{COMMAND_PREFIX}stage ").split()
            expected.add(f"{name}-{arguments[0]}" if name in ("train", "generate") else name)
        paths = [dependency.def_path for dependency in stage.deps]
        fingerprints = {path.removeprefix("work/code/") for path in paths if path.startswith("work/code/")}
        assert fingerprints == expected - {"link", "fingerprint"}, stage
        used_fingerprints |= fingerprints
    assert used_fingerprints == SOURCES.keys() - {"user_system"}  # a new project has no user-defined system


def test_each_summarizer_has_a_stage(project):
    runner = DvcRunner(project)
    for name in SUMMARIZERS:
        assert runner.find_producer(project.models_directory / name)

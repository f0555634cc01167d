import os
import signal
import subprocess
import sys

import pytest

import consensum
from tests.helpers import BIN_DIRECTORY, REVIEWS, find_free_port, run_command


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["-k", 0], "at least 1"),
        (["--item", "AA"], "Did you mean 'A'"),
        (["--text-column", "txt"], "Did you mean 'text'"),
        (["--model", "nowhere"], "no model directory"),
        (["--ontology", "missing.csv"], "Cannot read missing.csv"),
        (["-o", "reviews.csv"], "would overwrite an input"),
    ],
)
def test_user_error_names_its_cause(run_cli, tmp_path, monkeypatch, arguments, expected_message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews.csv").write_text("item,text\nA,The sound is great.\n")
    assert expected_message in run_cli("summarize", "reviews.csv", *arguments, expect_failure=True)


def test_help_imports_no_third_party_package(tmp_path):
    code = """import sys
before = set(sys.modules)
from consensum.cli.main import build_parser
build_parser().format_help()
print(*{name.partition(".")[0] for name in set(sys.modules) - before if name[0] != "_"} - sys.stdlib_module_names)"""
    assert run_command(sys.executable, "-c", code, cwd=tmp_path).split() == ["consensum"]


def test_prepared_models_need_no_network_and_a_missing_model_is_named(tmp_path):
    consensum.summarize(REVIEWS)
    offline = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{find_free_port()}"}
    assert "battery" in run_command("consensum", "summarize", "-", cwd=tmp_path, input="\n".join(REVIEWS), env=offline)
    uncached = offline | {"CONSENSUM_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    message = run_command("consensum", "summarize", "-", cwd=tmp_path, input="Good.", env=uncached, expect_failure=True)
    assert "consensum prepare" in message and "Traceback" not in message


@pytest.mark.parametrize("expected_status", [130, 141])
def test_interrupt_and_closed_pipe_exit_quietly(expected_status):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([BIN_DIRECTORY / "consensum", "opinions", "-"], **pipes, text=True) as process:
        process.stdout.close()
        process.stdin.write("comment\n" + "The sound is great.\n" * 2000)
        process.stdin.close()
        assert "Columns" in process.stderr.readline()
        assert "Rows" in process.stderr.readline()
        if expected_status == 130:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", expected_status)

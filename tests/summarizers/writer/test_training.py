"""The import boundary between training and inference."""

from tests.helpers import PROJECT_ROOT, run_command

INFERENCE_MODULES = ("beam_search", "candidates", "checks", "composer", "evidence", "topics")


def test_training_does_not_import_inference_modules():
    code = "import sys, consensum.summarizers.writer.training; print(*sys.modules)"
    imported_modules = set(run_command("python", "-c", code, cwd=PROJECT_ROOT).split())
    assert "consensum.summarizers.writer.fine_tuning" in imported_modules
    assert not imported_modules & {f"consensum.summarizers.writer.{name}" for name in INFERENCE_MODULES}
    assert not imported_modules & {"consensum.opinions.analyzer", "consensum.opinions.extraction"}

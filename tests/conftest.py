import os
import shutil
from pathlib import Path

import pytest

from consensum.process import configure_process
lazy from consensum.cli.main import main

configure_process()
# Two test processes share two cores, and threads that spin while waiting would slow both.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("NUMBA_NUM_THREADS", "1")
for name in ("MLFLOW_TRACKING_URI", "PREFECT_API_URL"):
    os.environ.pop(name, None)
DATA_DIRECTORY = Path(os.environ["CONSENSUM_DATA"]).resolve() if os.environ.get("CONSENSUM_DATA") else None


@pytest.fixture(scope="session")
def data_directory():
    """The directory of real data. Tests that use it are skipped without it."""
    return DATA_DIRECTORY or pytest.skip("CONSENSUM_DATA is not set")


@pytest.fixture
def run_cli(capfd):
    """Run `consensum` in this process, and return its stdout or, with `expect_failure`, its stderr."""

    def run(*arguments, expect_failure=False):
        capfd.readouterr()
        status = main(list(map(str, arguments)))
        stdout, stderr = capfd.readouterr()
        assert bool(status) == expect_failure, stderr
        return stderr if expect_failure else stdout

    return run


@pytest.fixture
def browser_page():
    """A page in headless Chromium."""
    from playwright.sync_api import sync_playwright

    chromium_path = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path).new_page()

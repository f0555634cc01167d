import pytest

from consensum.pipeline.scaffold import init_project


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A new project, which is also the working directory."""
    monkeypatch.chdir(tmp_path)
    return init_project(tmp_path)

import json

import pytest

from consensum.errors import ConsensumError
from consensum.training import migrations
from consensum.training.artifact import ModelArtifact, write_inference_settings


def test_load_rejects_a_later_format(tmp_path):
    ModelArtifact(kind="regress", config={}).save(tmp_path)
    header = json.loads((tmp_path / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(header | {"format_version": migrations.FORMAT_VERSION + 1}))
    with pytest.raises(ConsensumError, match="Upgrade consensum"):
        ModelArtifact.load(tmp_path)


def test_every_earlier_format_has_a_migration():
    assert set(migrations.MIGRATIONS) == set(range(1, migrations.FORMAT_VERSION))


def test_load_applies_migrations_to_both_documents(tmp_path, monkeypatch):
    def rename_keys(kind, documents):
        documents["model.json"]["config"] = {"max_words": documents["model.json"]["config"]["budget"]}
        documents["use.json"]["kind"] = kind

    ModelArtifact(kind="regress", config={"budget": 5}).save(tmp_path)
    write_inference_settings(tmp_path, settings={})
    monkeypatch.setitem(migrations.MIGRATIONS, migrations.FORMAT_VERSION, rename_keys)
    monkeypatch.setattr(migrations, "FORMAT_VERSION", migrations.FORMAT_VERSION + 1)
    artifact = ModelArtifact.load(tmp_path)
    assert (artifact.config, artifact.inference_settings) == ({"max_words": 5}, {"kind": "regress"})

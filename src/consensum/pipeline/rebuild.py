"""A new project with the parameters and data from which a model version was trained."""

import logging
import shutil
from pathlib import Path

from dvc.repo import Repo
from ruamel.yaml import YAML

from consensum.errors import ConsensumError
from consensum.pipeline.files import write_text
from consensum.pipeline.parameter_file import update_parameter_file
from consensum.pipeline.parameters import SAMPLE_SOURCE
from consensum.pipeline.scaffold import init_project
from consensum.project import Project
from consensum.reviews.corpus import INGESTED_MARKER
from consensum.reviews.splits import SPLITS
from consensum.summarizers.user_defined import SOURCE_FILE
from consensum.tracking.registry import load_version_parameters, resolve_model_directory, resolve_version
from consensum.tracking.store import TrackingStore

log = logging.getLogger(__name__)


def recreate_project(origin: Project, uri: str, directory: Path) -> tuple[Project, Path]:
    """Return the new project and the model directory to build in it. The data comes from the cache of `origin`."""
    store = TrackingStore.open(origin)
    version = resolve_version(uri, store)
    tags = version.tags
    if directory.exists() and any(directory.iterdir()):
        raise ConsensumError(f"{directory} is not empty. Name a new directory.")
    cache = Repo(str(origin.root)).cache.local
    cached_paths = {split: Path(cache.oid_to_path(tags[f"data.{split}.md5"])) for split in SPLITS}
    if not all(path.exists() for path in cached_paths.values()):
        raise ConsensumError(f"The data of {uri} is not in DVC's cache. Fetch it with `dvc fetch --all-commits`.")

    project = init_project(directory)
    source = SAMPLE_SOURCE if tags["data.synthetic"] == "true" else "data"
    (project.root / source).mkdir(exist_ok=True)
    (project.root / source / INGESTED_MARKER).touch()
    for split, path in cached_paths.items():
        shutil.copyfile(path, project.root / source / f"{split}.jsonl")

    system = tags["system"]
    model_directory = resolve_model_directory(uri, store)
    for path in model_directory.glob("ontology*", case_sensitive=False):
        (project.root / source / path.name).unlink(missing_ok=True)
        path.copy_into(project.root / source)
    is_user_defined = (model_directory / SOURCE_FILE).exists()
    if is_user_defined:
        write_text(project.get_system_path(system), (model_directory / SOURCE_FILE).read_text("utf-8"))

    editor = YAML()
    params = editor.load(load_version_parameters(store, version))
    params["data"] = {"source": source}
    params["systems"] = [] if is_user_defined else [system]
    params["own_systems"] = [system] if is_user_defined else []
    params["gate"] = {"challengers": []}
    params["scheduler"] = None
    editor.dump(params, project.params_path)
    update_parameter_file(project)
    log.info("%s was trained at commit %s, by code with hash %s.", uri, tags["git.commit"], tags["code.sha256"][:12])
    return project, project.models_directory / (f"own/{system}" if is_user_defined else system)

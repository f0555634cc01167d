"""Edits of `params.yaml` that keep its comments: `-S` overrides, and defaults that DVC needs to see."""

import logging
from collections.abc import Sequence
from functools import reduce
from typing import Any

import yaml
from pydantic_core import to_jsonable_python
from ruamel.yaml import YAML, YAMLError

from consensum.errors import ConsensumError, suggest_name
from consensum.pipeline.parameters import build_schema, list_parameter_names, parse_parameters
from consensum.project import Project

log = logging.getLogger(__name__)

INTERPOLATED_NAMES = ("data.source", "own_systems")  # as ${...} in dvc.yaml


def update_parameter_file(project: Project, overrides: Sequence[str] = ()) -> None:
    """Apply `KEY=VALUE` overrides, and add the defaults that `dvc.yaml` refers to. Write only a valid result."""
    editor = YAML()
    try:
        document = editor.load(project.params_path) or {}
        if not isinstance(document, dict):
            raise ConsensumError("params.yaml must be a mapping of parameter names to values.")
        for override in overrides:
            _apply_override(document, override, editor)
    except YAMLError as error:
        raise ConsensumError(f"params.yaml or a value of -S is not valid YAML: {error}") from error
    parse_parameters(document, project)
    added_names = _add_missing_defaults(document, _list_tracked_names(project))
    if added_names:
        log.info("Added to params.yaml, with default values, because DVC tracks them: %s.", ", ".join(added_names))
    if overrides or added_names:
        editor.dump(document, project.params_path)


def _apply_override(document: Any, override: str, editor: YAML) -> None:
    name, separator, text = override.removeprefix("params.yaml:").partition("=")
    known_names = list_parameter_names()
    if name.removesuffix(".sample").removesuffix(".full") not in known_names:
        raise ConsensumError(f"There is no parameter {name!r}. {suggest_name(name, known_names)}")
    if not separator:
        raise ConsensumError(f"-S {name} has no value. Write -S {name}=VALUE.")
    section, key = _find_section(document, name)
    section[key] = text if name == "data.source" else editor.load(text)


def _find_section(document: Any, name: str) -> tuple[Any, str]:
    """Return the mapping that holds the dotted `name`, creating it if necessary, and the key in it."""
    *parents, key = name.split(".")
    section = document
    for parent in parents:
        if section.get(parent) is None:
            section[parent] = {}
        section = section[parent]
        if not isinstance(section, dict):
            raise ConsensumError(f"{'.'.join(parents)} has one value for all sources. Omit .{key}.")
    return section, key


def _list_tracked_names(project: Project) -> list[str]:
    """Return the parameters that stages list, which DVC requires to be present."""
    try:
        stages = yaml.load((project.root / "dvc.yaml").read_text("utf-8"), yaml.CSafeLoader)["stages"].values()
    except yaml.YAMLError, KeyError, TypeError:
        return []  # DVC reports an invalid dvc.yaml in more detail
    names = [*stage.get("do", stage).get("params", ()) for stage in stages]
    return [name for name in (*INTERPOLATED_NAMES, *names) if isinstance(name, str)]


def _add_missing_defaults(document: Any, names: Sequence[str]) -> list[str]:
    defaults = to_jsonable_python(build_schema()())
    known_names = {*list_parameter_names(), *defaults}
    added_names = []
    for name in names:
        if name in known_names:
            section, key = _find_section(document, name)
            if key not in section:
                section[key] = reduce(dict.__getitem__, name.split("."), defaults)
                added_names.append(name)
    return added_names

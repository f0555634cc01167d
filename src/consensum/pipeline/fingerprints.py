"""The source files on which each stage's output depends, found by following imports."""

import ast
import pkgutil
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from consensum.pipeline.installation import PACKAGE_DIRECTORY
from consensum.registry import METHODS, SUMMARIZERS, TRAINABLES, Entry, collect_requirements

# Orchestration, which cannot change a stage's output. Its files and their imports are not followed.
IGNORED_MODULES = (
    "consensum.backends.dask",
    "consensum.cluster",
    "consensum.errors",
    "consensum.pipeline.files",
    "consensum.pipeline.parameters",
    "consensum.pipeline.publishing",
    "consensum.pipeline.training_run",
    "consensum.pipeline.workspace",
    "consensum.progress",
    "consensum.project",
    "consensum.registry",
    "consensum.summarizers.loading",
    "consensum.tracking",
)
TRAINING_METHODS = frozenset({"validate_splits", "train", "save"})
CONSTRUCTORS = frozenset({"__init__", "__post_init__"})
# `train` and `generate` have a fingerprint for each component. `link` and `fingerprint` precede all fingerprints.
COMMANDS_WITHOUT_FINGERPRINT = ("link", "fingerprint", "train", "generate")


def list_stage_commands() -> list[str]:
    """Return the names that `consensum stage` accepts."""
    return [module.name for module in pkgutil.iter_modules([str(PACKAGE_DIRECTORY / "pipeline" / "stages")])]


def collect_stage_sources() -> dict[str, set[Path]]:
    """Return the source files behind each file in `work/code`."""
    sources = {
        command: _collect_command_sources(command)
        for command in list_stage_commands()
        if command not in COMMANDS_WITHOUT_FINGERPRINT
    }
    for name, entry in TRAINABLES.items():
        sources[f"train-{name}"] = _collect_command_sources("train") | _collect_class_sources(entry, training=True)
        if name in SUMMARIZERS:
            sources[f"generate-{name}"] = _collect_command_sources("generate") | _collect_inference_sources(name)
            sources["gate"] |= _collect_inference_sources(name)
    # These stages load classes by name, which imports do not show.
    sources["customize"] |= _collect_inference_sources("condense-abstract-salient")
    sources["preset"] |= _collect_module_sources(SUMMARIZERS[name].module_name for name in METHODS)
    return sources


def _collect_command_sources(command: str) -> set[Path]:
    return _collect_module_sources([f"consensum.pipeline.stages.{command}"])


def _collect_inference_sources(system: str) -> set[Path]:
    return {*_collect_class_sources(TRAINABLES[name], training=False) for name in collect_requirements(system)}


def _collect_class_sources(entry: Entry, *, training: bool) -> set[Path]:
    """Return the class's file and the imports that its training methods, or else its other methods, refer to."""
    path = _find_module_path(entry.module_name)
    assert path is not None
    tree = _parse_file(path)
    methods = {
        *(node.name for node in owner.body if isinstance(node, ast.FunctionDef))
        for owner in tree.body
        if isinstance(owner, ast.ClassDef)
    }
    public_methods = {name for name in methods if not name.startswith("_")}
    roots = TRAINING_METHODS if training else public_methods - TRAINING_METHODS
    used_names = _collect_used_names(tree, roots | CONSTRUCTORS)
    return {path} | _collect_module_sources(module for name, module in _list_imports(tree) if name in used_names)


def _collect_used_names(tree: ast.Module, root_functions: Iterable[str]) -> set[str]:
    """Return the names that `root_functions`, the functions they call, and code outside functions refer to."""
    functions: dict[str, list[ast.AST]] = {}
    pending: list[ast.AST] = []
    for statement in tree.body:
        nodes = [*statement.bases, *statement.body] if isinstance(statement, ast.ClassDef) else [statement]
        for node in nodes:
            if isinstance(node, ast.FunctionDef):
                functions.setdefault(node.name, []).append(node)
            elif not isinstance(node, ast.AnnAssign):
                pending.append(node)
            elif node.value:
                pending.append(node.value)
    pending += [*functions.pop(name, ()) for name in root_functions]
    used_names = set()
    while pending:
        for node in ast.walk(pending.pop()):
            if isinstance(node, ast.Name | ast.Attribute):
                name = node.id if isinstance(node, ast.Name) else node.attr
                used_names.add(name)
                # `Other.load` is not a call of this module's `load`.
                if isinstance(node, ast.Name) or ast.unparse(node.value) in ("self", "cls"):
                    pending += functions.pop(name, ())
    return used_names


def _collect_module_sources(module_names: Iterable[str]) -> set[Path]:
    """Return the files of `module_names` and of all modules of this package that they import."""
    sources: set[Path] = set()
    pending = list(module_names)
    while pending:
        path = _find_module_path(pending.pop())
        if path is not None and path not in sources:
            imported_modules = [module for _, module in _list_imports(_parse_file(path))]
            sources.add(path)
            pending += imported_modules
            if "importlib.resources" in imported_modules:
                sources.update(path.parent.glob("data/*"))
    return sources


def _list_imports(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Yield each name that an import binds, with each module that it may come from. Type-only imports are skipped."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield alias.asname or alias.name, node.module or ""
                yield alias.asname or alias.name, f"{node.module}.{alias.name}"
        elif isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.asname or alias.name.partition(".")[0], alias.name
        elif isinstance(node, ast.stmt) and not (
            isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        ):
            yield from _list_imports(node)


@cache
def _find_module_path(module_name: str) -> Path | None:
    package, *parts = module_name.split(".")
    if package != "consensum" or any(f"{module_name}.".startswith(f"{ignored}.") for ignored in IGNORED_MODULES):
        return None
    path = PACKAGE_DIRECTORY.joinpath(*parts).with_suffix(".py")
    return path if parts and path.exists() else None


@cache
def _parse_file(path: Path) -> ast.Module:
    return ast.parse(path.read_bytes())

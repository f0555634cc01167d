import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.helpers import PROJECT_ROOT


def normalize_name(requirement):
    return re.sub(r"[-_.]", "-", re.match(r"[\w.-]+", requirement)[0].lower())


def test_every_imported_package_is_declared():
    project = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text())["project"]
    declared = set(map(normalize_name, project["dependencies"] + project["optional-dependencies"]["parser"]))
    modules = set()
    for path in (PROJECT_ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    packages = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"consensum"}
    distributions = packages_distributions()
    assert "numpy" in packages
    assert [name for name in packages if declared.isdisjoint(map(normalize_name, distributions[name]))] == []

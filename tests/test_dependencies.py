"""What the program imports is what `pyproject.toml` declares, so that an install does not work only by luck."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
LOADED_BY_OTHERS = {"psycopg", "tzdata"}


def canonical(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported_modules():
    for path in (*ROOT.glob("runner/**/*.py"), *ROOT.glob("db/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_imported_package_is_declared_and_every_declared_one_is_used():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = set(map(canonical, [*project["dependencies"], *extras["browser"], *extras["mcp"]]))
    modules = set(imported_modules()) - sys.stdlib_module_names - {"nightcrawl", "nightcrawl_db"}
    packages = packages_distributions()
    assert {canonical(packages[module][0]) for module in modules} | LOADED_BY_OTHERS == declared

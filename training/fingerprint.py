"""Prints a digest of what the content check's weights depend on. The weights file holds the one they were trained on.

It covers the wordings, every number and pattern in the check's code, and the features of each written page. A comment
or a name is no part of it, so those can change without the captures at hand.
"""

import ast
import hashlib
import json
from pathlib import Path

from examples import variants, written

from nightcrawl.text import content, data

WORDINGS = ("content", "menus", "notices_chinese", "notices_english")
MODULES = ("check", "classifier", "cues", "features", "pieces", "survey")


def constants(module: str) -> list[str]:
    nodes = list(ast.walk(ast.parse(Path(content.__file__).with_name(f"{module}.py").read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return sorted(ascii(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)


def fingerprint() -> str:
    features = [
        (sorted(page.words[0]), {name: f"{value:.3f}" for name, value in (page.words[1] | page.surveyed).items()})
        for original in written()
        for page in (original, *variants(original))
    ]
    parts = [list(map(data.table, WORDINGS)), list(map(constants, MODULES)), features]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


if __name__ == "__main__":
    print(fingerprint())

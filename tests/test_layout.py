"""The import rules between the layers."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FORBIDDEN = {
    "processors": ("watcher", "click", "sqlite3"),
    "watcher/gateways": ("watcher.ledger", "watcher.jobs", "watcher.cli", "watcher.daemon", "click"),
    "watcher/gateways/common": tuple(f"watcher.gateways.{name}" for name in ("openclaw", "hermes", "aish")),
    "watcher/gateways/hermes": ("watcher.gateways.openclaw",),
    "watcher/gateways/aish": ("watcher.gateways.openclaw",),
    "watcher/ledger": ("watcher.jobs", "watcher.cli", "watcher.daemon", "click"),
    "watcher/jobs": ("watcher.cli", "watcher.daemon", "click"),
    "watcher/daemon": ("watcher.ledger", "watcher.jobs", "watcher.models", "tiktoken"),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_a_layer_imports_nothing_above_it(layer):
    found = [(path.name, name) for path in (ROOT / layer).rglob("*.py") for name in imports(path)]
    assert found
    assert [(file, name) for file, name in found if name.startswith(FORBIDDEN[layer])] == []

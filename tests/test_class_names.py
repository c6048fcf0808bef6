"""A class's name finds one class, in a search, a traceback or a conversation."""

import ast
from collections import defaultdict
from pathlib import Path

APP = Path(__file__).parents[1] / "app"


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for file in APP.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(f"{file.relative_to(APP)}:{node.lineno}")
    assert "Reader" in places
    assert {name: found for name, found in places.items() if len(found) > 1} == {}

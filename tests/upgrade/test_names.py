"""Programs that import the first release keep working."""

import json
from abc import ABC, abstractmethod
from importlib import import_module
from typing import Literal, NotRequired, TypedDict

import pytest

from monotrunk.moved import MOVED
from tests.upgrade.names import breaks, describe
from tests.upgrade.snapshot import NAMES

RELEASED = [json.loads(line) for line in NAMES.read_text().splitlines()]


def test_every_module_still_imports():
    modules = [line[0] for line in RELEASED if len(line) == 1]
    assert "monotrunk.capture.gate" in modules
    for module in modules:
        import_module(module)


def test_an_old_name_gives_the_very_same_module():
    for old, new in MOVED.items():
        assert import_module(f"monotrunk.{old}") is import_module(f"monotrunk.{new}")


def test_offered_names_keep_their_signatures():
    offered = [line for line in RELEASED if len(line) > 1]
    assert {"Reader", "ObjectStore", "Config", "SessionPut"} <= {name for _, name, _ in offered}
    faults = [
        f"{module}.{name}: {fault}"
        for module, name, released in offered
        for fault in breaks(released, describe(getattr(import_module(module), name)))
    ]
    assert faults == []


async def awaited(): ...


def interface(**members):
    return type("Interface", (ABC,), members | {"__module__": __name__})


@pytest.mark.parametrize(
    ("old", "new", "is_break"),
    [
        (lambda a: 0, lambda a, b=1, *more, c=2: 0, False),
        (lambda a: 0, lambda a=1: 0, False),
        (lambda a: 0, lambda a, b: 0, True),
        (lambda a: 0, lambda b: 0, True),
        (lambda a: 0, lambda *, a: 0, True),
        (lambda a, b: 0, lambda b, a: 0, True),
        (lambda a=1: 0, lambda a=2: 0, True),
        (lambda: 0, awaited, True),
        (lambda: 0, 0, True),
        (Literal["a"], Literal["a", "b"], False),
        (Literal["a", "b"], Literal["a"], True),
        (TypedDict("T", {"a": int}), TypedDict("T", {"b": int}), True),
        (TypedDict("T", {"a": NotRequired[int]}), TypedDict("T", {"a": int}), True),
        (interface(), interface(f=lambda self: 0), False),
        (interface(), interface(f=abstractmethod(lambda self: 0)), True),
        (interface(f=lambda self: 0), interface(), True),
        (interface(f=lambda self: 0), interface(f=lambda self, a: 0), True),
    ],
)
def test_the_comparison_tells_an_addition_from_a_break(old, new, is_break):
    assert any(breaks(describe(old), describe(new))) == is_break

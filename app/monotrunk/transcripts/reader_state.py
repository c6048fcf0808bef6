"""Turns a reader into JSON and back. Only readers' own classes are rebuilt, and none is called."""

import sys
from collections import Counter, OrderedDict, deque
from datetime import datetime
from enum import Enum
from typing import Any

_OWN_MODULES = ("monotrunk.transcripts.", "monotrunk.client.formats.")
_SEQUENCES: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, Counter, OrderedDict)}


class UnsavableState(ValueError):
    """The reader holds something that is not plain data."""


def saved(reader: object) -> Any:
    # What two fields share must still be shared afterwards. Holding a value keeps its id its own.
    seen: dict[int, tuple[int, object]] = {}

    def save(value: Any) -> Any:
        if value is None or type(value) in (str, int, float, bool):
            return value
        if id(value) in seen:
            return ["again", seen[id(value)][0]]
        form = describe(value)
        seen[id(value)] = len(seen), value
        return form

    def describe(value: Any) -> list[Any]:
        kind = type(value)
        if kind in _SEQUENCES.values():
            return [kind.__name__, [save(item) for item in value]]
        if kind in _MAPPINGS.values():
            return [kind.__name__, pairs(value)]
        if kind is deque:
            return ["deque", [save(item) for item in value], value.maxlen]
        if kind is datetime:
            return ["datetime", value.isoformat()]
        if kind is bytes:
            return ["bytes", value.hex()]
        if not kind.__module__.startswith(_OWN_MODULES) or isinstance(value, list | set | deque):
            raise UnsavableState(kind.__name__)
        name = [kind.__module__, kind.__qualname__]
        if isinstance(value, Enum):
            return ["member", name, value.name]
        if isinstance(value, tuple):
            return ["record", name, [save(item) for item in value]]
        slots = [slot for base in kind.__mro__ for slot in vars(base).get("__slots__", ())]
        fields = {slot: getattr(value, slot) for slot in slots} | getattr(value, "__dict__", {})
        return ["object", name, pairs(fields), pairs(value) if isinstance(value, dict) else []]

    def pairs(mapping: dict[Any, Any]) -> list[Any]:
        return [[save(key), save(item)] for key, item in mapping.items()]

    try:
        return save(reader)
    except RecursionError:
        raise UnsavableState("a cycle") from None


def restored(state: Any) -> Any:
    built: list[Any] = []

    def load(form: Any) -> Any:
        if not isinstance(form, list):
            return form
        if form[0] == "again":
            return built[form[1]]
        built.append(value := build(*form))
        return value

    def build(tag: str, content: Any, *more: Any) -> Any:
        if tag in _SEQUENCES:
            return _SEQUENCES[tag](map(load, content))
        if tag in _MAPPINGS:
            return _MAPPINGS[tag](pairs(content))
        if tag == "deque":
            return deque(map(load, content), more[0])
        if tag == "datetime":
            return datetime.fromisoformat(content)
        if tag == "bytes":
            return bytes.fromhex(content)
        kind = _own_class(*content)
        if tag == "member":
            return kind[more[0]]
        if tag == "record":
            return tuple.__new__(kind, map(load, more[0]))
        value = dict.__new__(kind) if issubclass(kind, dict) else object.__new__(kind)
        for name, field in pairs(more[0]).items():
            object.__setattr__(value, name, field)
        if isinstance(value, dict):
            dict.update(value, pairs(more[1]))
        return value

    def pairs(content: Any) -> dict[Any, Any]:
        return {load(key): load(item) for key, item in content}

    return load(state)


def _own_class(module: str, name: str) -> Any:
    kind = vars(sys.modules[module])[name]
    if not (isinstance(kind, type) and kind.__module__.startswith(_OWN_MODULES)):
        raise UnsavableState(name)
    return kind

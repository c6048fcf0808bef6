"""Describes the Python names that a release offers, and tells what would break their users.

Run as a script with a release on `PYTHONPATH`, it prints that release's description.
"""

import ast
import inspect
import json
from importlib import import_module
from pathlib import Path
from typing import Literal, NotRequired, get_args, get_origin, get_type_hints, is_typeddict

_PACKAGES = ("monotrunk", "monotrunk_models")
_READER_INTERFACE = [f"monotrunk.client.{name}" for name in ("reader", "lines", "formats")]
_FOREIGN = ("builtins", "abc", "typing")
_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def source_files():
    """Each module's name and file."""
    for package in _PACKAGES:
        root = Path(import_module(package).__file__).parent
        for file in sorted(root.rglob("*.py")):
            parts = file.relative_to(root.parent).with_suffix("").parts
            yield ".".join(parts).removesuffix(".__init__"), file


def offered_names(module):
    if module.__name__ in _READER_INTERFACE or module.__name__.startswith("monotrunk_models."):
        for node in ast.parse(inspect.getsource(module)).body:
            match node:
                case (
                    ast.ClassDef(name=name)
                    | ast.FunctionDef(name=name)
                    | ast.Assign(targets=[ast.Name(id=name)])
                    | ast.AnnAssign(target=ast.Name(id=name))
                ) if not name.startswith("_"):
                    yield name
    else:
        yield from getattr(module, "__all__", ())


def describe(value):
    if is_typeddict(value):
        return {"keys": sorted(value.__annotations__), "optional": _optional_keys(value)}
    if get_origin(value) is Literal:
        return {"values": list(get_args(value))}
    if inspect.isclass(value):
        own = [base for base in value.__mro__ if base.__module__ not in _FOREIGN]
        names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
        return {
            "abstract": sorted(getattr(value, "__abstractmethods__", ())),
            "members": {
                name: _describe_function(getattr(value, name, None))
                for name in sorted(names)
                if not name.startswith("_") or name == "__init__"
            },
        }
    return _describe_function(value)


def _optional_keys(typed_dict):
    # With postponed annotations, `__optional_keys__` overlooks `NotRequired`.
    hints = get_type_hints(typed_dict, include_extras=True)
    return sorted(key for key, hint in hints.items() if get_origin(hint) is NotRequired)


def _describe_function(value):
    if not (inspect.isroutine(value) and inspect.isfunction(inspect.unwrap(value))):
        return {}
    parameters = inspect.signature(value).parameters.values()
    return {
        "is_async": inspect.iscoroutinefunction(value),
        "parameters": [[each.name, each.kind.name, _default(each)] for each in parameters],
    }


def _default(parameter):
    if parameter.default is parameter.empty and not parameter.kind.name.startswith("VAR_"):
        return None
    is_plain = isinstance(parameter.default, str | int | float | None)
    return repr(parameter.default) if is_plain else "..."


def breaks(old, new):
    """What code written for the description `old` would trip over in `new`."""
    if old.keys() - new.keys():
        yield "is another kind of thing"
        return
    for part in ("keys", "optional", "values"):
        if lost := [each for each in old.get(part, ()) if each not in new[part]]:
            yield f"lost from its {part}: {lost}"
    if "members" in old:
        if added := set(new["abstract"]) - set(old["abstract"]):
            yield f"subclasses must now define {sorted(added)}"
        for name, member in old["members"].items():
            found = breaks(member, new["members"][name]) if name in new["members"] else ["is gone"]
            yield from (f"{name}: {fault}" for fault in found)
    if "parameters" in old:
        if old["is_async"] != new["is_async"]:
            yield "changed between async and plain"
        yield from _parameter_breaks(old["parameters"], new["parameters"])


def _parameter_breaks(old, new):
    now = {name: (place, kind, default) for place, (name, kind, default) in enumerate(new)}
    for place, (name, kind, default) in enumerate(old):
        if name not in now:
            yield f"{name} is gone"
            continue
        new_place, new_kind, new_default = now.pop(name)
        if new_kind != kind or (kind in _POSITIONAL and new_place != place):
            yield f"{name} moved"
        if default not in (None, new_default):
            yield f"{name} lost its default"
    yield from (f"{name} is required" for name, (*_, default) in now.items() if default is None)


if __name__ == "__main__":
    modules = [name for name, _ in source_files() if not name.endswith(".__main__")]
    lines = []
    for module in map(import_module, modules):
        lines.append([module.__name__])
        for name in offered_names(module):
            lines.append([module.__name__, name, describe(getattr(module, name))])
    print(*map(json.dumps, lines), sep="\n")

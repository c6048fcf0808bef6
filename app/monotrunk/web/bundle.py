"""Joins the contract's fragments into the one OpenAPI document that a deployment serves."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import yaml

from monotrunk.data_files import CONTRACT

Json = dict[str, Any]

METHODS = frozenset({"get", "put", "post", "delete", "patch"})


class ContractError(Exception):
    """The contract contradicts itself, or the handlers."""


def bundle(traits: frozenset[str] | None = None) -> Json:
    """The document for a deployment with these traits; without them, the whole contract."""
    document: Json = _localized(_read("openapi.yaml"))
    document["paths"] = {}
    components: dict[str, Json] = {"schemas": {}}
    for name in _file_names():
        part = _localized(_read(name))
        _add(components["schemas"], part.get("$defs", {}), name)
        for section, members in part.get("components", {}).items():
            _add(components.setdefault(section, {}), members, name)
        if traits is None or traits.intersection(part.get("x-forms", ())):
            for section in ("paths", "webhooks"):
                if section in part:
                    _add(document.setdefault(section, {}), part[section], name)
    for _, _, operation in operations(document):
        optional_in = operation.pop("x-token-optional-in", ())
        if traits and traits.intersection(optional_in):
            operation["security"].append({})
    _drop_dead_links(document, components)
    document["components"] |= _reachable(document, components)
    return document


def operations(document: Json) -> Iterator[tuple[str, str, Json]]:
    """Each operation with its path and method."""
    for path, item in document["paths"].items():
        for method in item:
            if method in METHODS:
                yield path, method.upper(), item[method]


def resolve(document: Json, node: Json) -> Json:
    """What a node refers to, or the node itself."""
    while "$ref" in node:
        section, name = node["$ref"].split("/")[2:4]
        node = document["components"][section][name]
    return node


def _file_names() -> list[str]:
    return sorted(str(path.relative_to(CONTRACT)) for path in CONTRACT.glob("*/*.yaml"))


@cache
def _read(name: str) -> Any:
    return yaml.load((CONTRACT / name).read_bytes(), yaml.CSafeLoader)


def _localized(node: Any) -> Any:
    """A copy in which every reference points into the bundled document's components."""
    if isinstance(node, list):
        return [_localized(item) for item in node]
    if not isinstance(node, dict):
        return node
    copy = {str(key): _localized(value) for key, value in node.items()}
    if "$ref" in copy:
        pointer = copy["$ref"].partition("#")[2]
        copy["$ref"] = "#" + pointer.replace("/$defs/", "/components/schemas/")
    return copy


def _add(members: Json, more: Mapping[str, Any], file_name: str) -> None:
    if repeated := members.keys() & more.keys():
        raise ContractError(f"{file_name} defines {sorted(repeated)} a second time")
    members.update(more)


def _objects(node: Any) -> Iterator[Json]:
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _objects(child)


def _drop_dead_links(document: Json, components: Mapping[str, Json]) -> None:
    """A link may lead to an operation that this deployment does not mount."""
    mounted = {operation["operationId"] for _, _, operation in operations(document)}
    everything = {"components": components}
    for _, _, operation in operations(document):
        for response in operation["responses"].values():
            links = resolve(everything, response).get("links", {})
            for name in list(links):
                if resolve(everything, links[name])["operationId"] not in mounted:
                    del links[name]


def _reachable(document: Json, components: Mapping[str, Json]) -> dict[str, Json]:
    used: dict[str, Json] = {}
    pending = [document]
    while pending:
        for node in _objects(pending.pop()):
            if "$ref" in node:
                section, name = node["$ref"].split("/")[2:4]
                if name not in used.setdefault(section, {}):
                    used[section][name] = components[section][name]
                    pending.append(components[section][name])
    return {section: dict(sorted(members.items())) for section, members in used.items()}

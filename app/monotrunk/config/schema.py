"""The configuration's JSON Schema: its defaults, and its complaints in plain words."""

import math
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import Any

import yaml
from jsonschema import Draft202012Validator, TypeChecker, ValidationError, validators

from monotrunk.data_files import CONTRACT

Table = dict[str, Any]
Location = tuple[str | int, ...]

_TYPE_NAMES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "object": "a table",
    "string": "a string",
}
_DEMANDS = {
    "minimum": "must be at least {}",
    "exclusiveMinimum": "must be above {}",
    "maximum": "must be at most {}",
    "maxLength": "must be at most {} characters long",
    "minItems": "must not be empty",
    "maxItems": "may have at most {} entries",
    "uniqueItems": "must not repeat an entry",
}


def _is_number(_: TypeChecker, value: Any) -> bool:
    # TOML has `nan`, which JSON lacks and which would pass every range check.
    return Draft202012Validator.TYPE_CHECKER.is_type(value, "number") and not math.isnan(value)


_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("number", _is_number),
)


@cache
def config_schema() -> Table:
    """The schema with every reference replaced by its target."""
    document = yaml.load((CONTRACT / "schemas" / "config.yaml").read_bytes(), yaml.CSafeLoader)
    definitions = document.pop("$defs")

    def inline(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            node = definitions[node["$ref"].rpartition("/")[2]] | node
        return {key: inline(value) for key, value in node.items() if key != "$ref"}

    schema: Table = inline(document)
    return schema


def with_defaults(value: Any, schema: Table) -> Any:
    """A copy of `value` with absent keys and tables filled in."""
    if isinstance(value, list) and "items" in schema:
        return [with_defaults(item, schema["items"]) for item in value]
    if not (isinstance(value, dict) and "properties" in schema):
        return value
    filled = dict(value)
    for key, rule in schema["properties"].items():
        if key in value or rule["type"] == "object":
            filled[key] = with_defaults(value.get(key, {}), rule)
        elif "default" in rule:
            filled[key] = rule["default"]
    return filled


def dotted(location: Iterable[str | int]) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)
    return "".join(parts).removeprefix(".")


def unknown_key(table: Location, key: str, known: Iterable[str]) -> str:
    (nearest,) = get_close_matches(key, list(known), n=1, cutoff=0)
    name = dotted((*table, key))
    return f"unknown key {name!r}; the nearest known one is {dotted((*table, nearest))!r}"


def schema_faults(document: Table) -> Iterator[tuple[Location, str]]:
    """Each fault and where it is. No message quotes a value, since it may be a secret."""
    for error in _Validator(config_schema()).iter_errors(document):
        yield from _explain(error)


def _explain(error: ValidationError) -> Iterator[tuple[Location, str]]:
    location = tuple(error.absolute_path)
    name = dotted(location)
    rule: Any = error.schema
    table: Any = error.instance
    match error.validator:
        case "additionalProperties":
            for key in table:
                if key not in rule["properties"]:
                    yield (*location, key), unknown_key(location, key, rule["properties"])
        case "required":
            for key in rule["required"]:
                if key not in table:
                    yield (*location, key), f"{name}.{key} is required"
        case "type":
            yield location, f"{name} must be {_TYPE_NAMES[rule['type']]}"
        case "enum":
            yield location, f"{name} must be one of {', '.join(map(repr, rule['enum']))}"
        case "pattern":
            yield location, f"{name} must be {rule['x-expects']}"
        case keyword:
            yield location, f"{name} {_DEMANDS[str(keyword)].format(error.validator_value)}"

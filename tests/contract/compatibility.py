"""Finds the changes between two OpenAPI documents that would break an existing client.

Run as a module with a release's number, it records the current contract as that release's.
"""

import json
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from monotrunk.web.bundle import bundle, operations, resolve
from tests.support.forms import FORMS, document_of

# The first has no number in its name.
RELEASED = sorted(Path(__file__).parent.glob("released*.json"))

_ANY_TYPE = {"array", "boolean", "integer", "null", "number", "object", "string"}
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
# Whether a change to one of these narrows the input cannot be computed, so any change counts.
_OPAQUE = ("pattern", "format", "not", "if", "then", "else", "dependentRequired", "uniqueItems")


def snapshot():
    """The whole contract, and for each form who may call what."""
    access = {
        form: {each["operationId"]: _callers(each) for *_, each in operations(document_of(form))}
        for form in FORMS
    }
    return bundle() | {"x-access": access}


def breaking_changes(old, new):
    for form, callers in old["x-access"].items():
        for name, allowed in callers.items():
            for caller in set(allowed) - set(new["x-access"][form].get(name, ())):
                yield f"{name}: no longer open to {caller} in the {form} form"
    before, after = _Outline(old), _Outline(new)
    for place, was in before.places.items():
        if place in after.places:
            compare = _input_changes if place[1:2] == ("input",) else _output_changes
            yield from (f"{_name(place)}: {each}" for each in compare(was, after.places[place]))
        elif len(place) == 1 or place[:-1] in after.places:
            yield f"{_name(place)}: removed"
    for place, now in after.places.items():
        is_new_input = place[1:2] == ("input",) and place not in before.places
        if is_new_input and now.required and place[:-1] in before.places:
            yield f"{_name(place)}: new and required"


@dataclass
class _Place:
    """What may stand at one place of a request or a response, over all its alternatives."""

    required: bool = False
    types: set = field(default_factory=set)
    values: set | None = field(default_factory=set)  # None when they are not enumerated.
    rules: dict = field(default_factory=dict)


class _Outline:
    """A document flattened to places such as (operation, "input", "body", media type, field)."""

    def __init__(self, document):
        self._document = document
        self.places = defaultdict(_Place)
        for path, method, operation in operations(document):
            self._add_operation(f"{method} {path} ({operation['operationId']})", path, operation)
        for name, item in document.get("webhooks", {}).items():
            self._add_body((f"webhook {name}", "output"), item["post"]["requestBody"])
            self.places[(f"webhook {name}",)] = _Place()
        self.places = dict(self.places)

    def _add_operation(self, name, path, operation):
        self.places[(name,)], self.places[name, "input"] = _Place(), _Place()
        shared = self._document["paths"][path].get("parameters", ())
        for reference in (*shared, *operation.get("parameters", ())):
            parameter = resolve(self._document, reference)
            place = (name, "input", f"{parameter['in']} {parameter['name']}")
            self._add_schema(place, parameter["schema"], parameter.get("required", False))
        if "requestBody" in operation:
            self._add_body((name, "input", "body"), operation["requestBody"])
        for status, response in operation["responses"].items():
            self._add_body((name, status), response)
            for header, reference in resolve(self._document, response).get("headers", {}).items():
                rule = resolve(self._document, reference)
                self._add_schema(
                    (name, status, header), rule["schema"], rule.get("required", False)
                )

    def _add_body(self, place, reference):
        body = resolve(self._document, reference)
        self.places[place].required = body.get("required", False)
        for media_type, media in body.get("content", {}).items():
            self._add_schema((*place, media_type), media.get("schema", {}), False)

    def _add_schema(self, place, schema, required):
        here = self.places[place]
        here.required = required
        options = list(self._alternatives(schema))
        for option in options:
            types = option.get("type", _ANY_TYPE)
            here.types |= {types} if isinstance(types, str) else set(types)
            values = [option["const"]] if "const" in option else option.get("enum")
            if values is None and types != "null":
                here.values = None
            elif here.values is not None:
                here.values |= {json.dumps(value) for value in values or [None]}
            here.rules |= {k: option[k] for k in (*_FLOORS, *_CEILINGS, *_OPAQUE) if k in option}
            if option.get("additionalProperties") is False:
                here.rules["closed"] = True
            if "items" in option:
                self._add_schema((*place, "[]"), option["items"], False)
        objects = [option for option in options if "properties" in option]
        for key in {key for option in objects for key in option["properties"]}:
            choices = [each["properties"][key] for each in objects if key in each["properties"]]
            always = all(key in option.get("required", ()) for option in objects)
            self._add_schema((*place, key), {"anyOf": choices}, always)

    def _alternatives(self, schema):
        """Plain schemas, free of references and combinators, whose union is `schema`."""
        schema = dict(schema) if isinstance(schema, dict) else {}
        if "$ref" in schema:
            parts = [resolve(self._document, {"$ref": schema.pop("$ref")})]
        elif schema.get("allOf"):
            parts, schema["allOf"] = schema["allOf"][:1], schema["allOf"][1:]
        elif not (parts := schema.pop("anyOf", None) or schema.pop("oneOf", None)):
            yield schema
            return
        for option in (option for part in parts for option in self._alternatives(part)):
            yield from self._alternatives(_both(option, schema))


def _both(first, second):
    joined = first | second
    joined["required"] = [*first.get("required", ()), *second.get("required", ())]
    if "properties" in first and "properties" in second:
        ours, theirs = first["properties"], second["properties"]
        shared = {key: {"allOf": [ours[key], theirs[key]]} for key in ours.keys() & theirs.keys()}
        joined["properties"] = ours | theirs | shared
    return joined


def _input_changes(was, now):
    if now.required and not was.required:
        yield "now required"
    if was.types - now.types:
        yield "accepts fewer types"
    if now.values is not None and (was.values is None or was.values - now.values):
        yield "accepts fewer values"
    for rule, limit in now.rules.items():
        before = was.rules.get(rule)
        if before is None or (limit != before and not _is_looser(rule, before, limit)):
            yield f"stricter {rule}"


def _is_looser(rule, before, limit):
    return (rule in _FLOORS and limit < before) or (rule in _CEILINGS and limit > before)


def _output_changes(was, now):
    if was.required and not now.required:
        yield "may now be absent"
    if now.types - was.types:
        yield "may now have another type"


def _callers(operation):
    choices = operation["security"] or [{}]
    return sorted({" and ".join(choice) or "anyone" for choice in choices})


def _name(place):
    return " > ".join(place)


def _record(arguments):
    if len(arguments) != 1 or not arguments[0].isdecimal() or int(arguments[0]) < 2:
        sys.exit("Give the number of the release to record, from 2 on.")
    file = Path(__file__).with_name(f"released_{int(arguments[0])}.json")
    if file.exists():
        sys.exit(f"{file.name} exists, and a released contract is never rewritten.")
    file.write_text(json.dumps(snapshot(), indent=1) + "\n")


if __name__ == "__main__":
    _record(sys.argv[1:])

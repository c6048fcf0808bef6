"""The contract as the server uses it: operations that validate their own input."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import jsonschema_rs

from monotrunk.web.bundle import Json, bundle, operations, resolve
from monotrunk.web.errors import SchemaViolation

_INTEGER = re.compile(r"[+-]?[0-9]{1,20}")


class Operation:
    def __init__(self, document: Json, path: str, method: str, definition: Json) -> None:
        self.id: str = definition["operationId"]
        self.path = path
        self.method = method
        self.declares_security = any(definition.get("security", ()))
        self._document = document
        self._definition = definition

    @property
    def template(self) -> str:
        """For the router. A parameter that spans slashes takes its first one too, or nothing."""
        spanning = [each["name"] for each in self._parameters if each.get("x-spans-slashes")]
        if not spanning:
            return self.path
        return self.path.replace(f"/{{{spanning[0]}}}", f"{{{spanning[0]}:path}}")

    def check_body(self, value: object) -> None:
        """Raises `SchemaViolation` unless `value` fits the operation's request schema."""
        _check(self._body_validator, value)

    def parse_query(self, query: Mapping[str, str]) -> Json:
        """The declared query parameters, typed and with their defaults."""
        values: Json = {}
        for name, schema in self._query_schemas.items():
            if name in query:
                values[name] = _typed(query[name], schema.get("type"))
            elif "default" in schema:
                values[name] = schema["default"]
        _check(self._query_validator, values)
        return values

    @cached_property
    def _query_schemas(self) -> dict[str, Json]:
        declared = self._query_parameters
        return {each["name"]: resolve(self._document, each["schema"]) for each in declared}

    @cached_property
    def _query_parameters(self) -> list[Json]:
        return [parameter for parameter in self._parameters if parameter["in"] == "query"]

    @cached_property
    def _parameters(self) -> list[Json]:
        shared = self._document["paths"][self.path].get("parameters", [])
        declared = [*shared, *self._definition.get("parameters", [])]
        return [resolve(self._document, parameter) for parameter in declared]

    @cached_property
    def _query_validator(self) -> jsonschema_rs.Draft202012Validator:
        parameters = self._query_parameters
        return self._validator(
            {
                "properties": {each["name"]: each["schema"] for each in parameters},
                "required": [each["name"] for each in parameters if each.get("required")],
            }
        )

    @cached_property
    def _body_validator(self) -> jsonschema_rs.Draft202012Validator:
        body = resolve(self._document, self._definition["requestBody"])
        (media,) = (each for kind, each in body["content"].items() if kind.endswith("json"))
        return self._validator(media["schema"])

    def _validator(self, schema: Json) -> jsonschema_rs.Draft202012Validator:
        schemas = self._document["components"].get("schemas", {})
        return jsonschema_rs.Draft202012Validator(
            _without_handler_checks({**schema, "components": {"schemas": schemas}}),
            validate_formats=True,
            # Values may be secrets or transcript text, so messages never quote them.
            mask="the value",
        )


@dataclass(frozen=True)
class Contract:
    document: Json
    operations: tuple[Operation, ...]
    # Of every deployment form, to tell an unmounted handler from one that has no operation.
    all_operation_ids: frozenset[str]


def load_contract(traits: frozenset[str]) -> Contract:
    document = bundle(traits)
    return Contract(
        document,
        tuple(Operation(document, *each) for each in operations(document)),
        frozenset(definition["operationId"] for _, _, definition in operations(bundle())),
    )


def _typed(text: str, kind: object) -> object:
    """Text that is not of this kind stays text, for the validator to refuse."""
    if kind == "boolean":
        return {"true": True, "false": False}.get(text, text)
    return int(text) if kind == "integer" and _INTEGER.fullmatch(text) else text


def _check(validator: jsonschema_rs.Draft202012Validator, value: object) -> None:
    try:
        validator.validate(value)
    except jsonschema_rs.ValidationError as outer:
        error = _within_chosen_variant(outer)
        field = ".".join(map(str, error.instance_path))
        fault = error.message[:256]
        raise SchemaViolation(f"{field}: {fault}" if field else fault) from None
    except ValueError:  # The validator cannot describe a faulty value of over 255 levels.
        raise SchemaViolation("a value nests too deeply") from None


def _within_chosen_variant(error: jsonschema_rs.ValidationError) -> jsonschema_rs.ValidationError:
    """Where a `const` field picks one of several shapes, the fault in that shape says more."""
    kinds = jsonschema_rs.ValidationErrorKind
    if not isinstance(error.kind, kinds.OneOfNotValid):
        return error
    chosen = [
        faults
        for faults in error.kind.context
        if not any(isinstance(each.kind, kinds.Constant) for each in faults)
    ]
    return chosen[0][0] if len(chosen) == 1 else error


def _without_handler_checks(node: Any) -> Any:
    """Drops the keywords that a schema lists under `x-handler-checks`.

    Those rules are in the contract for clients to see, but breaking one has a status, a text and
    a place in the order of checks of its own, so the handler enforces it.
    """
    if isinstance(node, list):
        return [_without_handler_checks(item) for item in node]
    if not isinstance(node, dict):
        return node
    dropped = node.get("x-handler-checks", ())
    return {k: _without_handler_checks(v) for k, v in node.items() if k not in dropped}

"""Values that come from outside the file: environment variables and `${...}` placeholders."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from monotrunk.config.schema import Location, Table, config_schema, dotted, unknown_key

_PREFIX = "MONOTRUNK_"
_FILE = re.compile(r"\$\{file:((?:\$\{base_dir\}|[^}])*)\}|\$\{base_dir\}")


def apply_environment(document: Table, environment: Mapping[str, str]) -> Iterator[str]:
    """Writes each `MONOTRUNK_SECTION__KEY` into `document`, yielding the faults."""
    for variable, text in sorted(environment.items()):
        if variable.startswith(_PREFIX) and "__" in variable:
            keys = variable.removeprefix(_PREFIX).lower().split("__")
            if fault := _override(document, keys, text):
                yield f"{variable}: {fault}"


def _override(document: Table, keys: list[str], text: str) -> str | None:
    rule = config_schema()
    for depth, key in enumerate(keys):
        if "properties" not in rule:
            return f"{dotted(keys[:depth])} is not a table"
        if key not in rule["properties"]:
            return unknown_key(tuple(keys[:depth]), key, rule["properties"])
        rule = rule["properties"][key]
    if rule["type"] in ("object", "array"):
        return f"{dotted(keys)} is not a single value; set it in the file"
    try:
        value = text if rule["type"] == "string" else tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text  # The schema will say which type was wanted.
    table = document
    for key in keys[:-1]:
        table = table.setdefault(key, {})
        if not isinstance(table, dict):
            return f"{key} is not a table in the file"
    table[keys[-1]] = value
    return None


class Placeholders:
    """Expands `${base_dir}` and `${file:PATH}`, noting the values that it could not."""

    def __init__(self, base_dir: Path, relative_to: Path) -> None:
        self._base_dir = str(base_dir)
        self._relative_to = relative_to
        self.faults: dict[Location, str] = {}

    def expand(self, value: Any, location: Location = ()) -> Any:
        if isinstance(value, dict):
            return {key: self.expand(item, (*location, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self.expand(item, (*location, index)) for index, item in enumerate(value)]
        if not isinstance(value, str):
            return value
        if value.startswith("vault://"):
            self._fault(location, "vault:// values are not supported; use ${file:PATH}")
        return _FILE.sub(lambda match: self._replacement(match, location), value)

    def _replacement(self, match: re.Match[str], location: Location) -> str:
        if match[1] is None:
            return self._base_dir
        path = self._relative_to / match[1].replace("${base_dir}", self._base_dir)
        try:
            return path.read_text(encoding="utf-8-sig").rstrip("\n")
        except OSError as error:
            self._fault(location, f"cannot read {str(path)!r}: {error.strerror}")
        except ValueError:
            self._fault(location, f"{str(path)!r} is not a UTF-8 text file")
        return match[0]

    def _fault(self, location: Location, message: str) -> None:
        self.faults[location] = f"{dotted(location)}: {message}"

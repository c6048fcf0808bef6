"""From a TOML file to a `Config`, reporting all the faults of a stage together."""

import copy
import dataclasses
import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

from monotrunk.config import mega2
from monotrunk.config.locations import default_data_dir
from monotrunk.config.model import Config
from monotrunk.config.rules import empty_scope_warnings, rule_faults, rule_warnings
from monotrunk.config.schema import Table, config_schema, schema_faults, with_defaults
from monotrunk.config.substitution import Placeholders, apply_environment
from monotrunk.errors import UserError


class ConfigError(UserError):
    def __init__(self, faults: Iterable[str], source: str = "The configuration") -> None:
        self.faults = tuple(dict.fromkeys(faults))
        super().__init__("\n  - ".join((f"{source} is not valid:", *self.faults)))


def load_config(file: Path, data_dir: Path | None = None) -> Config:
    """Reads `file` and applies the environment. `data_dir` takes the place of `base_dir`."""
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise UserError(
            f"There is no configuration at {file}; name one with --config or --data-dir, "
            "or write one with `monotrunk config init`."
        ) from None
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text; save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{file} is not valid TOML: {error}.") from None
    try:
        config = parse_config(document, data_dir, os.environ, file.absolute().parent)
    except ConfigError as error:
        raise ConfigError(error.faults, str(file)) from None
    is_chosen = "push_policy" in document.get("monorepo", {}) or config.git.push_tokens
    if config.monorepo.push_policy == "review" and not is_chosen:
        warning = (
            f"{file} {'sets no git.push_auth' if document else 'is empty'}, which gives the Review "
            "form: anyone may read and propose changes, and there is no capture. "
            "Set git.push_auth, or monorepo.push_policy = 'review' if that is meant"
        )
        return dataclasses.replace(config, warnings=(warning, *config.warnings))
    return config


def parse_config(
    document: Table,
    data_dir: Path | None = None,
    environment: Mapping[str, str] | None = None,
    relative_to: Path = Path(),
) -> Config:
    """Validates parsed TOML. Relative paths in it start at `relative_to`."""
    document = copy.deepcopy(document)
    faults = list(mega2.misleading_settings(document))
    ignored = mega2.remove_ignored(document)
    faults += apply_environment(document, environment or {})

    base_dir = _base_dir(document, data_dir, relative_to)
    placeholders = Placeholders(base_dir, relative_to)
    written, document = document, placeholders.expand(with_defaults(document, config_schema()))
    faults += placeholders.faults.values()
    shape_faults = list(schema_faults(document))
    faults += (fault for location, fault in shape_faults if location not in placeholders.faults)
    if shape_faults:
        raise ConfigError(faults)

    form = "trunk" if "push_auth" in document["git"] else "review"
    document["monorepo"].setdefault("push_policy", form)
    config: Config = _build(Config, document | {"base_dir": base_dir, "warnings": []}, relative_to)
    faults += rule_faults(config)
    if faults:
        raise ConfigError(faults)

    warnings = [*rule_warnings(config), *empty_scope_warnings(written)]
    if ignored:
        warnings.append(f"ignoring settings that monotrunk has no use for: {', '.join(ignored)}")
    return dataclasses.replace(config, warnings=tuple(warnings))


def _base_dir(document: Table, data_dir: Path | None, relative_to: Path) -> Path:
    if data_dir is not None:
        return data_dir.resolve()
    configured = document.get("base_dir")
    if configured and isinstance(configured, str):
        if "${" in configured:
            raise ConfigError(["base_dir takes no ${...} placeholder; use --data-dir"])
        return _path(configured, relative_to).resolve()
    return default_data_dir()


def _path(text: str, relative_to: Path) -> Path:
    if "\0" in text:
        raise ConfigError([f"the path {text!r} holds NUL"])
    try:
        return (relative_to / Path(text).expanduser()).absolute()
    except RuntimeError:
        raise ConfigError([f"the path {text!r} starts at an unknown home directory"]) from None


def _build(kind: Any, value: Any, relative_to: Path) -> Any:
    """Converts a validated value to the type that the model declares for it."""
    if dataclasses.is_dataclass(kind) and isinstance(kind, type):
        fields = dataclasses.fields(kind)
        return kind(*(_build(field.type, value.get(field.name), relative_to) for field in fields))
    if get_origin(kind) is tuple:
        return tuple(_build(get_args(kind)[0], item, relative_to) for item in value)
    if kind is Path:
        return _path(str(value), relative_to)
    # JSON Schema counts 1e3 as an integer; TOML hands it over as a float.
    return int(value) if kind is int else value

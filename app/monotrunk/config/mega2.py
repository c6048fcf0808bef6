"""Lets a mega2 configuration file load: the settings that have no use here are set aside."""

from collections.abc import Iterator
from typing import Any

from monotrunk.config.schema import Table

IGNORED = (
    "redis",
    "pack",
    "lfs",
    "blame",
    "oauth",
    "buck",
    "artifacts_gc",
    "notification",
    "vault",
    "oci",
    "views",
    "traces",
    "github_sync",
    "mst2",
    "cedar",
    "monorepo.rename",
    "monorepo.admin",
    "monorepo.object_format",
    "database.db_type",
    "database.acquire_timeout",
    "database.connect_timeout",
    "database.sqlx_logging",
    "log.print_std",
    "log.with_ansi",
    "object_storage.gcs",
)


def misleading_settings(document: Table) -> Iterator[str]:
    """Faults for settings whose absence the operator would not expect."""
    if _table(document, "cedar").get("enforcement", "off") != "off":
        yield "cedar.enforcement must be 'off': Cedar policies are not enforced; use token paths"
    if _table(document, "monorepo").get("object_format", "sha1") != "sha1":
        yield "monorepo.object_format must be 'sha1': other object formats are not offered"


def remove_ignored(document: Table) -> list[str]:
    """Takes the ignored settings out of `document` and returns their names."""
    removed = []
    for name in IGNORED:
        section, _, key = name.rpartition(".")
        table = _table(document, section) if section else document
        if key in table:
            del table[key]
            removed.append(name)
    return removed


def _table(document: Table, name: str) -> Table:
    table: Any = document.get(name)
    return table if isinstance(table, dict) else {}

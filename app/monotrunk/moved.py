"""Keeps each module of an earlier release importable under the name that it had there."""

import importlib
import sys
from collections.abc import Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# A module that has become a package of the same name needs no row.
MOVED = {
    "admin.inventory": "storage.inventory",
    "admin.lease": "storage.backup_lease",
    "capture.api": "capture.handlers.api",
    "capture.checkpoints": "capture.sessions.checkpoints",
    "capture.citations": "capture.blobs.by_digest",
    "capture.cleanup": "capture.blobs.cleanup",
    "capture.documents": "web.json_bodies",
    "capture.downloads": "capture.blobs.downloads",
    "capture.event_batch": "capture.events.batch",
    "capture.file_ops": "capture.events.file_ops",
    "capture.finalizing": "capture.blobs.finalizing",
    "capture.gate": "capture.handlers.admission",
    "capture.hashing": "storage.objects.hashing",
    "capture.outbox": "webhooks.outbox",
    "capture.paging": "web.paging",
    "capture.staging": "capture.blobs.staging",
    "capture.tombstones": "capture.sessions.tombstones",
    "capture.values": "web.scalars",
    "capture.webhooks": "webhooks.delivery",
    "capture.writes": "capture.sessions.writes",
    "client.formats.claude_code": "transcripts.formats.claude_code",
    "client.formats.codex": "transcripts.formats.codex",
    "client.lines": "transcripts.lines",
    "client.reader": "transcripts.reader",
    "client.transcripts": "client.transcript_files",
    "client.workspace": "client.checkout",
    "git.log": "git.pack_log",
    "monorepo.api": "monorepo.handlers.api",
    "monorepo.change_lists": "monorepo.review.change_lists",
    "monorepo.drafts": "monorepo.edits.drafts",
    "monorepo.entries": "monorepo.edits.entries",
    "monorepo.envelope": "monorepo.handlers.envelope",
    "monorepo.materialize": "monorepo.copies.materialize",
    "monorepo.merge": "monorepo.review.merge",
    "monorepo.provision": "monorepo.edits.provision",
    "monorepo.push_directory": "monorepo.transport.push_directory",
    "monorepo.push_import": "monorepo.imports.push",
    "monorepo.pushes": "monorepo.transport.pushes",
    "monorepo.reads": "monorepo.history.reads",
    "monorepo.removal": "monorepo.imports.removal",
    "monorepo.save": "monorepo.edits.save",
    "monorepo.smart_http": "monorepo.handlers.smart_http",
    "monorepo.tag_names": "monorepo.tags.names",
    "monorepo.tag_records": "monorepo.tags.records",
    "monorepo.tips": "monorepo.trunk.tips",
    "monorepo.trees": "monorepo.trunk.trees",
    "monorepo.writer": "monorepo.trunk.writer",
}


class MovedModules:
    """A finder for `sys.meta_path`. Both names give the very same module."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        if package == __package__ and inner in MOVED:
            return ModuleSpec(name, _Alias(), loader_state=f"{package}.{MOVED[inner]}")
        return None


class _Alias(Loader):
    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)

"""Commits as the API shows them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.git.objects import Signature
from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.git.repository import Repository
from monotrunk.monorepo.history.revisions import Located
from monotrunk.monorepo.trunk.journal import ScopedCommit, originals_of
from monotrunk.monorepo.trunk.tips import source_named_in
from monotrunk.web.scalars import format_time
from monotrunk_models.history import CommitOrigin, CommitSignature, HistoryCommit

MAX_MESSAGE_BYTES = 64 * 1024
MAX_TOTAL_BYTES = 16 * 1024 * 1024

_MAX_NAME_BYTES = 1024
_OTHER_FIELDS_BYTES = 400
_LAST_SECOND = int(datetime(9999, 12, 31, tzinfo=UTC).timestamp())


class CommitHistory(NamedTuple):
    caller: Caller
    repository: Repository
    scope: str


class Shown(NamedTuple):
    commits: list[HistoryCommit]  # The first of those asked for, if not all fit in an answer.
    is_cut: bool  # Whether commits are missing, or the end of a message or name.


async def show(located: Located | CommitHistory, oids: Iterable[str]) -> Shown:
    """Of commits in the located history. One may be asked for many times."""
    oids = list(oids)
    repository = located.repository
    has_copies = repository.id == MONOREPO_ID
    database = repository.resources.database
    originals = await originals_of(database, list(set(oids))) if has_copies else {}
    made: dict[str, tuple[HistoryCommit, int]] = {}
    commits: list[HistoryCommit] = []
    room, is_cut = MAX_TOTAL_BYTES, False
    for oid in oids:
        if oid not in made:
            commit = await repository.commit(oid)
            said = commit.description.in_utf8()
            original = originals.get(oid)
            # The first release linked no copy to its original, but marked those that a write made.
            if not (original or (has_copies and source_named_in(commit))):
                original = ScopedCommit(oid, located.scope)
            message = said.message[:MAX_MESSAGE_BYTES]
            names = [*said.author[:2], *said.committer[:2]]
            is_cut |= message != said.message or max(map(len, names)) > _MAX_NAME_BYTES
            shown: HistoryCommit = {
                "id": oid,
                "scope": located.scope,
                "parents": list(commit.parents),
                "author": _signature(said.author),
                "committer": _signature(said.committer),
                "message": message.decode(errors="replace"),
                "original": _origin(located.caller, original),
            }
            size = len(commit.data) - len(said.message) + len(message) + _OTHER_FIELDS_BYTES
            made[oid] = shown, size
        shown, size = made[oid]
        if (room := room - size) < 0 and commits:
            return Shown(commits, is_cut=True)
        commits.append(shown)
    return Shown(commits, is_cut)


def _origin(caller: Caller, original: ScopedCommit | None) -> CommitOrigin | None:
    """Not for a directory that the caller cannot know of, as after a move out of one."""
    if original and (caller.may_read(original.scope) or caller.leads_to_a_scope(original.scope)):
        return {"path": original.scope, "id": original.oid}
    return None


def _signature(signature: Signature) -> CommitSignature:
    return {
        "name": signature.name[:_MAX_NAME_BYTES].decode(errors="replace"),
        "email": signature.email[:_MAX_NAME_BYTES].decode(errors="replace"),
        "time": format_time(datetime.fromtimestamp(min(signature.seconds, _LAST_SECOND), UTC)),
    }

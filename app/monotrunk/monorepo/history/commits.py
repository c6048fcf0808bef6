"""Commits as the API shows them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from cachetools import LRUCache

from monotrunk.auth.caller import Caller
from monotrunk.git.objects import Commit, Signature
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


class _Stated(NamedTuple):
    """What is the same for every caller."""

    author: CommitSignature
    committer: CommitSignature
    message: str
    is_cut: bool
    size: int


_said: LRUCache[str, _Stated] = LRUCache(
    4 * 1024 * 1024, lambda said: 1000 + min(said.size, 2 * MAX_MESSAGE_BYTES)
)


def prepare(repository: Repository, oid: str) -> None:
    """Does some of `show`'s work beforehand, while git is still finding the other commits."""
    if commit := repository.commit_at_hand(oid):
        _said_by(commit)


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
            said = _said_by(commit)
            original = originals.get(oid)
            # The first release linked no copy to its original, but marked those that a write made.
            if not (original or (has_copies and source_named_in(commit))):
                original = ScopedCommit(oid, located.scope)
            is_cut |= said.is_cut
            shown: HistoryCommit = {
                "id": oid,
                "scope": located.scope,
                "parents": list(commit.parents),
                "author": said.author,
                "committer": said.committer,
                "message": said.message,
                "original": _origin(located.caller, original),
            }
            made[oid] = shown, said.size
        shown, size = made[oid]
        if (room := room - size) < 0 and commits:
            return Shown(commits, is_cut=True)
        commits.append(shown)
    return Shown(commits, is_cut)


def _said_by(commit: Commit) -> _Stated:
    if (said := _said.get(commit.oid)) is None:
        whole = commit.description.in_utf8()
        message = whole.message[:MAX_MESSAGE_BYTES]
        names = [*whole.author[:2], *whole.committer[:2]]
        said = _said[commit.oid] = _Stated(
            _signature(whole.author),
            _signature(whole.committer),
            message.decode(errors="replace"),
            is_cut=message != whole.message or max(map(len, names)) > _MAX_NAME_BYTES,
            size=len(commit.data) - len(whole.message) + len(message) + _OTHER_FIELDS_BYTES,
        )
    return said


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

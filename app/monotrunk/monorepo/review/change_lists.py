"""Change lists as they are stored. Each open one also has a ref, for Git clients to fetch."""

import re
import secrets
import string
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Self

from monotrunk.auth.caller import Caller
from monotrunk.git.diff import FileChange, changed_files
from monotrunk.git.objects import EMPTY_TREE_ID
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, not_found, quoted
from monotrunk.monorepo.feed import change_list_events
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.monorepo.trunk.tips import BRANCH_PREFIX
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.storage.database import Connection, Database
from monotrunk.web.errors import ApiError
from monotrunk_models.monorepo import ChangeListStatus
from monotrunk_models.webhook import ChangeListEventType

_LINK = re.compile(r"[A-Z0-9]{8}")
_MAX_LABEL_CHARACTERS = 255
_EVENTS: dict[ChangeListStatus, ChangeListEventType] = {
    "Open": "cl.reopened",
    "Merged": "cl.merged",
    "Closed": "cl.closed",
}
_WAYS_ON: dict[ChangeListStatus, str] = {
    "Open": "there is nothing to do",
    "Merged": "open a new one for further changes",
    "Closed": "reopen it first",
}


def label(text: str) -> str:
    """An owner or title: one short line."""
    return paths.CONTROL.sub("", text).strip()[:_MAX_LABEL_CHARACTERS]


class Origin(NamedTuple):
    """Where writes come from. Those of one origin gather in one change list."""

    path: str
    owner: str
    token_name: str | None
    branch: str | None  # None for the API.

    @classmethod
    def of_edit(cls, author: str | None, caller: Caller) -> Self:
        token_name = caller.name if caller.has_token else None
        return cls(paths.ROOT, label(author or "") or "Anonymous", token_name, None)


@dataclass(frozen=True)
class ChangeList:
    id: int
    link: str
    path: str
    owner: str
    token_name: str | None
    branch: str | None
    title: str
    base: str | None
    head: str
    status: ChangeListStatus
    opened_at: datetime
    updated_at: datetime
    merged_at: datetime | None
    description: str = ""
    follows_branch: bool = False
    merge_commit: str | None = None
    joint_base: str | None = None  # Never stored: what stands for its bases, if it has several.

    @property
    def branch_name(self) -> str | None:
        return self.branch and self.branch.removeprefix(BRANCH_PREFIX)

    @property
    def old_side(self) -> str:
        return self.joint_base or self.base or EMPTY_TREE_ID

    def full_path(self, change: FileChange) -> str:
        return paths.join(self.path, spelled_path(change.path))

    def require_status(self, status: ChangeListStatus) -> None:
        if self.status != status:
            reason = f"change list {self.link} is {self.status}, not {status}"
            raise self.refusal(reason, _WAYS_ON[self.status])

    def require_head(self, head: str | None) -> None:
        if head is not None and head.lower() != self.head:
            raise self.refusal(
                f"change list {self.link} is now at {self.head}", "read what changed, and name that"
            )

    def refusal(self, reason: str, advice: str) -> ApiError:
        """The Review form's change lists keep their released texts."""
        return conflict(f"{reason}; {advice}" if self.follows_branch else reason)

    async def require_coverage(self, workspace: Workspace, caller: Caller) -> None:
        if not caller.covers(self.path):
            changes = await changed_files(workspace, self.old_side, self.head)
            # One that changes no file would still put a commit on its path.
            caller.require(*map(self.full_path, changes) if changes else [self.path])


async def load(queries: Database | Connection, link: str) -> ChangeList:
    row = (
        await queries.fetch_one("monorepo/change_list_get", link) if _LINK.fullmatch(link) else None
    )
    if row is None:
        raise unknown(link)
    return ChangeList(**row)


def unknown(link: str) -> ApiError:
    return not_found(f"change list {quoted(link)} not found")


async def find_open(transaction: Connection, origin: Origin) -> ChangeList | None:
    row = await transaction.fetch_one("monorepo/change_list_find_open", *origin)
    return ChangeList(**row) if row else None


async def find_following(transaction: Connection, path: str, ref: str) -> ChangeList | None:
    row = await transaction.fetch_one("monorepo/change_list_find_following", path, ref)
    return ChangeList(**row) if row else None


def unrelated(path: str) -> ApiError:
    return conflict(f"unrelated history: it shares no commit with {path}")


def unrelated_branch(path: str) -> ApiError:
    return conflict(f"{unrelated(path).message}; rebase it onto main in a clone of that")


def none_in_import() -> ApiError:
    return conflict("an ImportRepo has no change lists; push to it without a review")


async def writers_of(queries: Database | Connection, change_list: ChangeList) -> set[str]:
    """The owners who cannot vouch for it."""
    if not change_list.follows_branch:
        return {change_list.token_name} if change_list.token_name else set()
    rows = await queries.fetch(
        "monorepo/landing_list_writers", change_list.path, change_list.branch
    )
    return {row["actor"] for row in rows}


async def propose(
    batch: WriteBatch, known: ChangeList | None, origin: Origin, base: str | None, head: str
) -> str:
    """Gives `known` a new head, or opens a change list. Returns the link."""
    if known is None:
        return await _open(batch, origin, base, head)
    await set_head(batch, known, base, head, origin.token_name or origin.owner)
    return known.link


async def open_following(
    batch: WriteBatch,
    caller: Caller,
    path: str,
    ref: str,
    base: str | None,
    head: str,
    title: str,
    description: str,
) -> str:
    origin = Origin(path, label(caller.name), caller.name, ref)
    return await _open(batch, origin, base, head, title, description, follows_branch=True)


async def _open(
    batch: WriteBatch,
    origin: Origin,
    base: str | None,
    head: str,
    title: str = "",
    description: str = "",
    *,
    follows_branch: bool = False,
) -> str:
    title, row = label(title) or label((await batch.commit(head)).description.subject), None
    while row is None:
        row = await batch.transaction.fetch_one(
            "monorepo/change_list_create",
            *(_new_link(), *origin, title, base, head, description, follows_branch),
        )
    opened = ChangeList(**row)
    batch.set_ref(opened.path, _ref(opened.link), head)
    await announce(batch, "cl.opened", opened, origin.token_name or origin.owner)
    return opened.link


async def set_head(
    batch: WriteBatch, change_list: ChangeList, base: str | None, head: str, actor: str
) -> ChangeList:
    await batch.transaction.execute("monorepo/change_list_set_head", change_list.id, base, head)
    moved = replace(change_list, base=base, head=head)
    if moved.status == "Open" and head != change_list.head:
        batch.set_ref(moved.path, _ref(moved.link), head)
        await announce(batch, "cl.updated", moved, actor)
    return moved


async def set_status(
    batch: WriteBatch, change_list: ChangeList, status: ChangeListStatus, actor: str = ""
) -> None:
    """Also stores the `base` and `merge_commit` that `change_list` comes with."""
    await batch.transaction.execute(
        "monorepo/change_list_set_status",
        *(change_list.id, status, change_list.base, change_list.merge_commit),
    )
    head = change_list.head if status == "Open" else None
    batch.set_ref(change_list.path, _ref(change_list.link), head)
    await announce(batch, _EVENTS[status], change_list, actor)


async def announce(
    batch: WriteBatch,
    event: ChangeListEventType,
    change_list: ChangeList,
    actor: str,
    comment_id: int | None = None,
) -> None:
    await change_list_events.announce(
        batch.outbox,
        batch.transaction,
        event,
        replace(change_list, branch=change_list.branch_name),
        actor,
        comment_id=comment_id,
        merge_commit=change_list.merge_commit,
    )


def _ref(link: str) -> str:
    return f"refs/cl/{link}"


def _new_link() -> str:
    return "".join(secrets.choice(string.ascii_uppercase + string.digits) for _ in range(8))

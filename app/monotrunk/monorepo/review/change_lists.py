"""Change lists as they are stored. Each open one also has a ref, for Git clients to fetch."""

import re
import secrets
import string
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

from monotrunk.auth.caller import Caller
from monotrunk.git.batch import Batch
from monotrunk.git.diff import FileChange, changed_files
from monotrunk.git.objects import EMPTY_TREE_ID
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, not_found, quoted
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.storage.database import Connection, Database
from monotrunk.web.errors import ApiError
from monotrunk_models.monorepo import ChangeListStatus

_LINK = re.compile(r"[A-Z0-9]{8}")
_MAX_LABEL_CHARACTERS = 255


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

    @property
    def old_side(self) -> str:
        return self.base or EMPTY_TREE_ID

    def full_path(self, change: FileChange) -> str:
        return paths.join(self.path, spelled_path(change.path))

    def require_status(self, status: ChangeListStatus) -> None:
        if self.status != status:
            raise conflict(f"change list {self.link} is {self.status}, not {status}")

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


async def propose(
    batch: Batch, known: ChangeList | None, origin: Origin, base: str | None, head: str
) -> str:
    """Gives `known` a new head, or opens a change list. Returns the link."""
    if known:
        link = known.link
        await batch.transaction.execute("monorepo/change_list_set_head", known.id, base, head)
    else:
        title = label((await batch.commit(head)).description.subject)
        link = _new_link()
        while not await batch.transaction.fetch_value(
            "monorepo/change_list_create", link, *origin, title, base, head
        ):
            link = _new_link()
    batch.set_ref(origin.path, _ref(link), head)
    return link


async def set_status(batch: Batch, change_list: ChangeList, status: ChangeListStatus) -> None:
    await batch.transaction.execute("monorepo/change_list_set_status", change_list.id, status)
    head = change_list.head if status == "Open" else None
    batch.set_ref(change_list.path, _ref(change_list.link), head)


def _ref(link: str) -> str:
    return f"refs/cl/{link}"


def _new_link() -> str:
    return "".join(secrets.choice(string.ascii_uppercase + string.digits) for _ in range(8))

"""The webhooks about change lists."""

from typing import Protocol

from monotrunk.config import WebhookTarget
from monotrunk.monorepo import paths
from monotrunk.storage.database import Connection
from monotrunk.webhooks.outbox import Outbox
from monotrunk_models.webhook import ChangeListEvent, ChangeListEventType


class Announced(Protocol):
    """What an event tells of a change list."""

    @property
    def link(self) -> str: ...
    @property
    def path(self) -> str: ...
    @property
    def branch(self) -> str | None: ...
    @property
    def title(self) -> str: ...
    @property
    def owner(self) -> str: ...
    @property
    def head(self) -> str: ...


async def announce(
    outbox: Outbox,
    transaction: Connection,
    event: ChangeListEventType,
    change_list: Announced,
    actor: str,
    *,
    comment_id: int | None = None,
    merge_commit: str | None = None,
) -> None:
    """Takes the change list as the event leaves it. The senders find the event by polling.

    It runs SQL that writes, so a write calls it only once nothing can refuse it any more.
    """
    path = change_list.path

    def is_interested(target: WebhookTarget) -> bool:
        watched = map(paths.from_root, target.git_paths)
        return any(paths.is_within(path, each) or paths.is_within(each, path) for each in watched)

    data: ChangeListEvent = {
        "link": change_list.link,
        "path": path,
        "branch": change_list.branch,
        "title": change_list.title,
        "owner": change_list.owner,
        "head": change_list.head,
        "actor": actor,
        "comment_id": comment_id,
        "merge_commit": merge_commit,
    }
    await outbox.enqueue(transaction, is_interested, "monorepo", event, path, [data])

"""What the protected directories ask of a change list, and how much of that it has."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from monotrunk.auth.scopes import is_covered
from monotrunk.config.model import ProtectedDirectory
from monotrunk.git import diff, history
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import quoted
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.monorepo.statuses.records import statuses_of
from monotrunk.monorepo.trunk.protection import Protection
from monotrunk.storage.database import Connection, Database, Row
from monotrunk.web.scalars import format_time
from monotrunk_models.monorepo import Approval, ChangeListCheck
from monotrunk_models.statuses import CommitStatus


class OnTheWay(NamedTuple):
    """What a head's commits change one by one. It counts if a merge keeps them."""

    entries: Sequence[ProtectedDirectory] = ()  # Those below the change list's path.
    files: Sequence[str] = ()  # Left out if nothing there is protected.

    @classmethod
    async def of(
        cls, protection: Protection, workspace: Workspace, change_list: ChangeList, tip: str | None
    ) -> Self:
        path, head = change_list.path, change_list.head
        entries = await protection.changed_on_the_way(workspace, path, tip, head)
        if not (entries or protection.covering(path)):
            return cls()
        commits = await history.commits_since(workspace, tip, [head])
        changed = await diff.changed_by_commits(workspace, commits)
        return cls(entries, [paths.join(path, spelled_path(each)) for each in changed])


def entries_touched(
    protection: Protection, path: str, changed: Collection[str], on_the_way: OnTheWay
) -> list[ProtectedDirectory]:
    """Even a merge that changes no file puts a commit on its path."""
    entries = protection.holding([path, *changed])
    return entries + [each for each in on_the_way.entries if each not in entries]


@dataclass(frozen=True)
class Vouching:
    """The approvals and statuses of a head, without those of anyone who wrote to its branch."""

    approvals: Sequence[Row]
    statuses: Sequence[CommitStatus]  # Newest first.

    @classmethod
    async def of(cls, queries: Database | Connection, change_list: ChangeList) -> Self:
        writers = await change_lists.writers_of(queries, change_list)
        approvals = await queries.fetch("monorepo/approval_list", change_list.id)
        statuses = await statuses_of(queries, change_list.path, change_list.head)
        return cls(
            [each for each in approvals if each["owner"] not in writers],
            [each for each in statuses if each["owner"] not in writers],
        )

    def missing(
        self, entries: Sequence[ProtectedDirectory], changed: Collection[str], on_the_way: OnTheWay
    ) -> list[str]:
        return [
            lack
            for entry in entries
            for lack in (
                *self._lacking_approvals(entry, changed, on_the_way.files),
                *self._lacking_checks(entry),
            )
        ]

    def shown_approvals(self) -> list[Approval]:
        return [
            {"owner": each["owner"], "time": format_time(each["created_at"])}
            for each in self.approvals
        ]

    def shown_checks(self, entries: Sequence[ProtectedDirectory]) -> list[ChangeListCheck]:
        checks: dict[str, ChangeListCheck] = {}
        for entry in entries:
            for context in entry.checks:
                if context not in checks or checks[context]["state"] == "success":
                    status = self._status(entry, context)
                    checks[context] = _check(context, status, is_required=True)
        for status in self.statuses:
            checks.setdefault(status["context"], _check(status["context"], status))
        return list(checks.values())

    def _lacking_approvals(
        self, entry: ProtectedDirectory, changed: Collection[str], on_the_way: Collection[str]
    ) -> Iterator[str]:
        inside = {each for each in changed if paths.is_within(each, entry.path)}
        written = inside.union(each for each in on_the_way if paths.is_within(each, entry.path))
        given, outdated = 0, ""
        for approval in self.approvals:
            owner, scopes = approval["owner"], approval["write_paths"]
            if entry.approvers and owner not in entry.approvers:
                continue
            if unseen := inside.difference(approval["shown_paths"]):
                outdated += f" ({owner} approved before it came to change {quoted(min(unseen))})"
            else:
                given += all(is_covered(each, scopes) for each in written or [entry.path])
        if (count := entry.approvals - given) > 0:
            who = _either(entry.approvers) or "someone who may write there"
            yield (
                f"{quoted(entry.path)} needs {count} more approval{'s' * (count > 1)} "
                f"from {who}, and not from an author{outdated}"
            )

    def _lacking_checks(self, entry: ProtectedDirectory) -> Iterator[str]:
        for context in entry.checks:
            status, check = self._status(entry, context), f"the check {quoted(context)}"
            if status is None:
                who = _either(entry.checkers) or "someone other than an author"
                yield f"{quoted(entry.path)} needs {check} to be reported by {who}"
            elif status["state"] != "success":
                yield f"{quoted(entry.path)} needs {check} to succeed; it says {status['state']}"

    def _status(self, entry: ProtectedDirectory, context: str) -> CommitStatus | None:
        own = (each for each in self.statuses if each["context"] == context)
        return next(
            (each for each in own if not entry.checkers or each["owner"] in entry.checkers), None
        )


def _either(owners: Sequence[str]) -> str:
    return " or ".join(owners)


def _check(context: str, status: CommitStatus | None, is_required: bool = False) -> ChangeListCheck:
    return {
        "context": context,
        "state": status["state"] if status else "pending",
        "required": is_required,
        "owner": status["owner"] if status else None,
        "url": status["url"] if status else None,
        "description": status["description"] if status else None,
    }

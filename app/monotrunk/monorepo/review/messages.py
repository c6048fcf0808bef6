"""What the commit that merges a change list says."""

from collections.abc import Iterable
from dataclasses import replace

from monotrunk.git import history
from monotrunk.git.objects import Commit, Description, Signature
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.review.forks import Fork

_MAX_LISTED_BYTES = 1024 * 1024
_MAX_CO_AUTHORS = 1000


def describe_merge(change_list: ChangeList, message: str | None, merger: str) -> Description:
    title = f"Merge change list {change_list.link}: {change_list.title}"
    text = message or _paragraphs([title, change_list.description])
    return _linked(Description.now(text, merger), change_list)


async def describe_squash(
    workspace: Workspace, fork: Fork, head: Commit, message: str | None
) -> Description:
    """By the last author, as of when the first began, with every message and every other author."""
    change_list, last = fork.change_list, head.description.in_utf8()
    listed: list[str] = []
    authors: dict[bytes, None] = {}
    room, count, began = _MAX_LISTED_BYTES, 0, last.author
    oids = await history.oldest_first(workspace, fork.tip, head.oid, fork.squashed)
    async for stored in workspace.read_objects(oids):
        commit = Commit.read(stored.oid, stored.data)
        if len(commit.parents) > 1:
            continue
        last, count = commit.description.in_utf8(), count + 1
        began = min(began, last.author, key=lambda each: each.seconds)
        authors[_identity(last.author)] = None
        if (room := room - len(last.message)) >= 0:
            listed.append(f"* {last.message.decode(errors='replace').strip()}")
    if len(listed) < count:
        listed.append(
            f"({count - len(listed)} more messages are in change list {change_list.link})"
        )
    says_it_all = count <= 1 and change_lists.label(last.subject) == change_list.title
    said = Description.now(
        _paragraphs(
            [message, *listed] if message else [change_list.title, change_list.description, *listed]
        )
    )
    if says_it_all and not (message or change_list.description):
        said = replace(said, message=last.message)
    said = replace(said, author=last.author._replace(seconds=began.seconds, zone=began.zone))
    others = [each for each in authors if each not in map(_identity, (last.author, said.committer))]
    co_authors = (
        f"Co-authored-by: {each.decode(errors='replace')}" for each in others[:_MAX_CO_AUTHORS]
    )
    return _linked(said, change_list, co_authors)


def _linked(
    said: Description, change_list: ChangeList, co_authors: Iterable[str] = ()
) -> Description:
    return said.with_trailer("\n".join([*co_authors, f"Mono-CL: {change_list.link}"]))


def _identity(who: Signature) -> bytes:
    return b"%s <%s>" % (who.name, who.email)


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))

"""Questions about history. Any that may need a long walk go to stock git."""

import time
from collections.abc import Iterable, Mapping, Sequence, Set

from monotrunk.git.invocation import git
from monotrunk.git.objects import TREE, TYPE_NAMES, Commit
from monotrunk.git.repository import ObjectReader
from monotrunk.git.workspace import Workspace, directory_in

# Commits with their parents, each after those of its parents that are among them.
Graph = Mapping[str, Sequence[str]]

_NEARBY_SECONDS = 0.003  # About what it takes to start git.


async def first_parent_line(
    reader: ObjectReader, old: str, new: str, limit: int
) -> list[Commit] | None:
    """The commits after `old` up to `new`, oldest first. None unless `old` is that near."""
    line: list[Commit] = []
    oid: str | None = new
    while oid and oid != old and len(line) < limit:
        line.append(commit := await reader.commit(oid))
        oid = commit.parents[0] if commit.parents else None
    return line[::-1] if oid == old else None


async def nearby_change(reader: ObjectReader, tip: str, path: bytes) -> str | None:
    """The last commit that changed a path, if no merge is in the way and it is found at once."""
    names, deadline = path.split(b"/"), time.monotonic() + _NEARBY_SECONDS
    commit = await reader.commit(tip)
    while len(commit.parents) == 1 and time.monotonic() < deadline:
        parent = await reader.commit(commit.parents[0])
        if await _differ(reader, commit.tree, parent.tree, names):
            return commit.oid
        commit = parent
    return None


async def _differ(reader: ObjectReader, ours: str, theirs: str, names: Sequence[bytes]) -> bool:
    """At a path that is in `ours`."""
    for name in names:
        new, old = (await reader.tree(ours)).get(name), (await reader.tree(theirs)).get(name)
        if new == old:
            return False
        if not (new and old and new.is_directory and old.is_directory):
            return True
        ours, theirs = new.oid, old.oid
    return True


async def is_ancestor(workspace: Workspace, old: str, new: str) -> bool:
    status, _ = await workspace.attempt(git("merge-base", "--is-ancestor", operands=[old, new]))
    return status == 0


async def merge_base(workspace: Workspace, ours: str, theirs: str) -> str | None:
    _, output = await workspace.attempt(git("merge-base", operands=[ours, theirs]))
    return output.decode().strip() or None


async def merge_bases(workspace: Workspace, ours: str, others: Sequence[str]) -> list[str]:
    """All the best common ancestors of `ours` and a commit that would merge the others."""
    _, output = await workspace.attempt(git("merge-base", "--all", operands=[ours, *others]))
    return output.decode().split()


async def count_commits(workspace: Workspace, old: str | None, new: str) -> int:
    revisions = [new, f"^{old}"] if old else [new]
    return int(await workspace.run(git("rev-list", "--count", operands=revisions)))


async def commits_since(workspace: Workspace, old: str | None, heads: Iterable[str]) -> list[str]:
    """The commits that the heads reach and `old` does not."""
    revisions = "".join(f"{each}\n" for each in [*heads, *([f"^{old}"] if old else [])])
    return (await workspace.run(git("rev-list", "--stdin"), revisions.encode())).decode().split()


async def commits_and_trees_since(workspace: Workspace, old: str | None, new: str) -> list[str]:
    revisions = [new, f"^{old}"] if old else [new]
    options = ("--objects", "--no-object-names", "--filter=blob:none")
    return (await workspace.run(git("rev-list", *options, operands=revisions))).decode().split()


async def oldest_first(
    workspace: Workspace, old: str | None, new: str, also_known: Iterable[str] = ()
) -> list[str]:
    """The commits that `new` adds to `old`, each after its parents."""
    revisions = [new, *(f"^{each}" for each in (old, *also_known) if each)]
    walk = git("rev-list", "--date-order", "--reverse", operands=revisions)
    return (await workspace.run(walk)).decode().split()


async def all_oldest_first(
    workspace: Workspace, known: Iterable[str], heads: Iterable[str]
) -> list[str]:
    """The same for many refs. Those that lead to no commit are passed over."""
    revisions = "".join(f"{each}\n" for each in [*heads, *(f"^{each}" for each in known)])
    walk = git("rev-list", "--topo-order", "--reverse", "--stdin")
    return (await workspace.run(walk, revisions.encode())).decode().split()


async def unreached(workspace: Workspace, heads: Iterable[str], commits: Set[str]) -> set[str]:
    """Those of the commits that are in no head's history."""
    revisions = "".join(f"{each}\n" for each in [*commits, *(f"^{head}" for head in heads)])
    async with workspace.spawn(git("rev-list", "--stdin"), revisions.encode()) as child:
        found = {oid async for line in child.stdout if (oid := line[:40].decode()) in commits}
        await child.finish()
    return found


async def own_ids(workspace: Workspace, kind: int, sizes: range | None = None) -> list[str]:
    """The objects of this kind that were written here and not borrowed."""
    line_format = "--batch-check=%(objecttype) %(objectsize) %(objectname)"
    arguments = (line_format, "--batch-all-objects", "--unordered")
    prefix = f"{TYPE_NAMES[kind]} ".encode()
    alone = {"GIT_ALTERNATE_OBJECT_DIRECTORIES": ""}
    async with workspace.spawn(git("cat-file", "--buffer", *arguments), environment=alone) as child:
        found = [
            line[-41:-1].decode()
            async for line in child.stdout
            if line.startswith(prefix) and (sizes is None or int(line[len(prefix) : -42]) in sizes)
        ]
        await child.finish()
    return found


async def last_change(workspace: Workspace, tip: str, path: str) -> str | None:
    walk = git("rev-list", "--first-parent", "--max-count=1", operands=[tip], paths=[path])
    output = await workspace.run(walk)
    return output.decode().strip() or None


async def changes(workspace: Workspace, tip: str, directory: str, limit: int) -> list[str]:
    """The latest commits that changed a directory, or the whole tree, newest first."""
    only = [directory] if directory else []
    walk = git("rev-list", f"--max-count={limit}", operands=[tip], paths=only)
    return (await workspace.run(walk)).decode().split()


async def graph(
    workspace: Workspace, head: str, directory: str = "", since: str | None = None
) -> Graph:
    """With a directory, it skips the plain commits that left that alone, and keeps every merge."""
    walk = git(
        "rev-list",
        *("--parents", "--topo-order", "--reverse", "--full-history"),
        operands=[head, f"^{since}"] if since else [head],
        paths=[directory] if directory else [],
    )
    lines = (await workspace.run(walk)).decode().splitlines()
    return {oid: parents for oid, *parents in map(str.split, lines)}


def boundary(graph: Graph) -> set[str]:
    """The commits that a graph builds on."""
    return {each for parents in graph.values() for each in parents} - graph.keys()


async def directory_ids(
    workspace: Workspace, commits: Sequence[str], directory: str
) -> dict[str, str | None]:
    found = await workspace.describe([directory_in(commit, directory) for commit in commits])
    ids = (each.oid if each and each.kind == TREE else None for each in found)
    return dict(zip(commits, ids, strict=True))

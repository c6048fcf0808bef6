"""Questions about history. Any that may need a long walk go to stock git."""

from collections.abc import Iterable, Set

from monotrunk.git.invocation import git
from monotrunk.git.objects import TREE, Commit
from monotrunk.git.repository import ObjectReader
from monotrunk.git.workspace import Workspace, directory_in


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


async def is_ancestor(workspace: Workspace, old: str, new: str) -> bool:
    status, _ = await workspace.attempt(git("merge-base", "--is-ancestor", operands=[old, new]))
    return status == 0


async def merge_base(workspace: Workspace, ours: str, theirs: str) -> str | None:
    _, output = await workspace.attempt(git("merge-base", operands=[ours, theirs]))
    return output.decode().strip() or None


async def count_commits(workspace: Workspace, old: str | None, new: str) -> int:
    revisions = [new, f"^{old}"] if old else [new]
    return int(await workspace.run(git("rev-list", "--count", operands=revisions)))


async def commits_since(workspace: Workspace, old: str | None, heads: Iterable[str]) -> list[str]:
    """The commits that the heads reach and `old` does not."""
    revisions = "".join(f"{each}\n" for each in [*heads, *([f"^{old}"] if old else [])])
    return (await workspace.run(git("rev-list", "--stdin"), revisions.encode())).decode().split()


async def unreached(workspace: Workspace, heads: Iterable[str], commits: Set[str]) -> set[str]:
    """Those of the commits that are in no head's history."""
    revisions = "".join(f"{each}\n" for each in [*commits, *(f"^{head}" for head in heads)])
    async with workspace.spawn(git("rev-list", "--stdin"), revisions.encode()) as child:
        found = {oid async for line in child.stdout if (oid := line[:40].decode()) in commits}
        await child.finish()
    return found


async def own_commits(workspace: Workspace) -> list[str]:
    """The commits that were written here and not borrowed."""
    arguments = ("--batch-check=%(objecttype) %(objectname)", "--batch-all-objects", "--unordered")
    alone = {"GIT_ALTERNATE_OBJECT_DIRECTORIES": ""}
    async with workspace.spawn(git("cat-file", "--buffer", *arguments), environment=alone) as child:
        commits = [line[7:47].decode() async for line in child.stdout if line[:7] == b"commit "]
        await child.finish()
    return commits


async def last_change(workspace: Workspace, tip: str, path: str) -> str | None:
    walk = git("rev-list", "--first-parent", "--max-count=1", operands=[tip], paths=[path])
    output = await workspace.run(walk)
    return output.decode().strip() or None


async def directory_history(workspace: Workspace, tip: str, directory: str) -> dict[str, Commit]:
    """A history of its own for a directory, oldest first, by the commit that each is a copy of.

    It has one commit for each first-parent commit of `tip` that changed the directory and left
    it in place.
    """
    walk = git("rev-list", "--first-parent", "--reverse", operands=[tip], paths=[directory])
    listing = await workspace.run(walk)
    changes = listing.decode().split()
    trees = await workspace.describe([directory_in(commit, directory) for commit in changes])
    tree_at = {
        commit: tree.oid
        for commit, tree in zip(changes, trees, strict=True)
        if tree and tree.kind == TREE
    }
    history: dict[str, Commit] = {}
    parent = None
    async for source in workspace.read_objects(list(tree_at)):
        description = Commit.read(source.oid, source.data).description
        history[source.oid] = Commit.build(tree_at[source.oid], parent, description)
        parent = history[source.oid].oid
    return history

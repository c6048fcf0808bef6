"""Which protected directories a change touches, and the refusal of a direct write to one."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from monotrunk.config.model import ProtectedDirectory
from monotrunk.git import diff, history
from monotrunk.git.repository import ObjectReader
from monotrunk.git.tree import Tree
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import quoted
from monotrunk.monorepo.trunk import trees
from monotrunk.web.errors import ApiError


@dataclass(frozen=True)
class Protection:
    entries: tuple[ProtectedDirectory, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.entries)

    @property
    def all_paths(self) -> list[str]:
        return [each.path for each in self.entries]

    def covering(self, path: str) -> list[ProtectedDirectory]:
        return [each for each in self.entries if paths.is_within(path, each.path)]

    def below(self, path: str) -> list[ProtectedDirectory]:
        return [each for each in self.entries if paths.is_below(each.path, path)]

    def overlaps(self, path: str) -> bool:
        return bool(self.covering(path) or self.below(path))

    def holding(self, changed: Collection[str]) -> list[ProtectedDirectory]:
        return [
            entry
            for entry in self.entries
            if any(paths.is_within(each, entry.path) for each in changed)
        ]

    async def guard(
        self,
        reader: ObjectReader,
        path: str,
        old_root: Tree,
        new_roots: Iterable[Tree],
        cleared: Collection[str],
    ) -> None:
        """Refuses a landing on the tip of `path` that touches any entry but those `cleared`."""
        for entry in self.covering(path):
            if entry.path not in cleared:
                raise needs_review(entry)
        guarded = [each for each in self.below(path) if each.path not in cleared]
        before = [await trees.find(reader, old_root, each.path) for each in guarded]
        for root in new_roots if guarded else ():
            for entry, was in zip(guarded, before, strict=True):
                if await trees.find(reader, root, entry.path) != was:
                    raise needs_review(entry)

    async def changed_on_the_way(
        self, workspace: Workspace, path: str, old: str | None, head: str
    ) -> list[ProtectedDirectory]:
        """Those below `path` that any commit after `old` changes, even if a later one undoes it.

        Such a commit would be in the protected directory's history, where a tag could name it.
        """
        below = self.below(path)
        graph = await history.graph(workspace, head, since=old) if below else {}
        return [
            entry
            for entry in (below if graph else ())
            if await _is_changed(workspace, graph, paths.relative(entry.path, path))
        ]


async def _is_changed(workspace: Workspace, graph: history.Graph, inside: str) -> bool:
    """Whether a commit has the directory as none of its parents does."""
    ids = await history.directory_ids(workspace, [*graph, *history.boundary(graph)], inside[1:])
    inherited = ([ids[each] for each in parents] or [None] for parents in graph.values())
    if any(ids[oid] not in known for oid, known in zip(graph, inherited, strict=True)):
        return True
    # Where there is no directory, a link or a submodule may stand in its place, or on the way.
    lacking = [oid for oid in graph if ids[oid] is None]
    way = [each[1:] for each in paths.lineage(inside)[1:]]
    files = await diff.changed_by_commits(workspace, lacking, way[:1]) if lacking else set()
    return not files.isdisjoint(each.encode() for each in way)


def protected(path: str, advice: str) -> ApiError:
    return ApiError(403, f"MONO_PATH_PROTECTED: {quoted(path)} is protected: {advice}")


def needs_review(entry: ProtectedDirectory) -> ApiError:
    return protected(
        entry.path,
        "a change to it lands only through a change list. Run git push -o review origin "
        "HEAD:refs/heads/NAME, or POST /api/v1/commit with a branch and then POST /api/v1/cl",
    )

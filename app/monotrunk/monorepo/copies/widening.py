"""A directory's commits as a directory above it would have them, under their prefix."""

from collections.abc import Mapping
from typing import NamedTuple

from monotrunk.git import history
from monotrunk.git.objects import EMPTY_TREE_ID
from monotrunk.git.tree import EMPTY_TREE, Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.copies.counterparts import counterparts
from monotrunk.monorepo.copies.workshop import Workshop
from monotrunk.monorepo.trunk import moves, tips, trees
from monotrunk.monorepo.trunk.journal import ScopedCommit, copies_in
from monotrunk.monorepo.trunk.trees import Descent


class _Counterpart(NamedTuple):
    commit: str
    surroundings: Descent  # What its children's trees have outside the directory.
    age: int  # The newest surroundings have the lowest.


async def widen_push(
    workshop: Workshop, graph: history.Graph, head: ScopedCommit, tip: ScopedCommit
) -> str:
    """Copies what a push adds. Where that builds on older commits, `tip`'s own are used."""
    inside = paths.relative(head.scope, tip.scope)
    outer = history.boundary(graph) if graph else {head.oid}
    wanted = {oid: (await workshop.commit(oid)).tree for oid in outer}
    placed = {}
    for oid, own in (await counterparts(workshop, tip.oid, inside, wanted)).items():
        commit = await workshop.commit(own)
        surroundings = await _way_to(workshop, await workshop.tree(commit.tree), inside)
        age = 0 if own == tip.oid else 2**63 - commit.description.committer.seconds
        placed[oid] = _Counterpart(own, surroundings, age)
    return await _widen(workshop, graph, head, tip.scope, placed)


async def widen_move(workshop: Workshop, head: ScopedCommit, scope: str) -> str:
    """Copies a history that was made in the workshop, but for what `scope` has from before."""
    graph, inside = workshop.made_for([head.oid]), paths.relative(head.scope, scope)
    earlier = await _earlier_copies(workshop, graph, head.scope, scope)
    needed, placed = {head.oid}, {}
    for oid in reversed(graph):
        if oid not in needed:
            continue
        rest = await _without(workshop, earlier[oid], oid) if oid in earlier else None
        if rest is None:
            needed.update(graph[oid])
        else:
            placed[oid] = _Counterpart(earlier[oid], await _way_to(workshop, rest, inside), 0)
    new = {oid: parents for oid, parents in graph.items() if oid in needed and oid not in placed}
    return await _widen(workshop, new, head, scope, placed)


async def _widen(
    workshop: Workshop,
    graph: history.Graph,
    head: ScopedCommit,
    scope: str,
    placed: dict[str, _Counterpart],
) -> str:
    inside = paths.relative(head.scope, scope)
    nothing = _Counterpart("", await _way_to(workshop, EMPTY_TREE, inside), 2**64)
    for oid, parents in graph.items():
        commit, source = await workshop.commit(oid), ScopedCommit(oid, head.scope)
        mapped = [placed[each] for each in parents]
        # With the newest, a merge does not seem to undo what happened outside meanwhile.
        _, surroundings, age = min(mapped, key=lambda each: each.age, default=nothing)
        if commit.tree == EMPTY_TREE_ID:
            workshop.add_tree(EMPTY_TREE)
        entry = trees.directory_entry(commit.tree)
        tree = trees.put(workshop, surroundings, paths.split(inside)[1].encode(), entry)
        says = tips.marked(commit.description, workshop.original_of(source))
        own_parents = list(dict.fromkeys(each.commit for each in mapped))
        copy = await workshop.copy(source, scope, tree.oid, own_parents, says)
        placed[oid] = _Counterpart(copy, surroundings, age)
    return placed[head.oid].commit


async def _way_to(workshop: Workshop, root: Tree, inside: str) -> Descent:
    return await trees.descend(workshop, root, paths.split(inside)[0])


async def _earlier_copies(
    workshop: Workshop, graph: history.Graph, source: str, scope: str
) -> Mapping[str, str]:
    originals = {oid: workshop.original_of(ScopedCommit(oid, source)) for oid in graph}
    copies = await copies_in(workshop.database, scope, [each.oid for each in originals.values()])
    copies |= {each.oid: each.oid for each in originals.values() if each.scope == scope}
    # A link is recorded even if the write that it was made for is then refused.
    stored = {each.oid for each in await workshop.workspace.describe(list(copies.values())) if each}
    copies = {original: oid for original, oid in copies.items() if oid in stored}
    copies |= workshop.copies_for(scope)
    return {oid: copies[each.oid] for oid, each in originals.items() if each.oid in copies}


async def _without(workshop: Workshop, own: str, wanted: str) -> Tree | None:
    """The tree of `own` less the directory that has all the files of `wanted`, if it has one."""
    commit, files = await workshop.commit(own), await workshop.tree_of(wanted)
    while len(files) == 1 and (only := files.get(next(files.names())[0])) and only.is_directory:
        files = await workshop.tree(only.oid)
    before = await workshop.tree_of(commit.parents[0]) if commit.parents else EMPTY_TREE
    root = await workshop.tree(commit.tree)
    found = await moves.find_new_directory(workshop, before, root, {files.oid})
    return await trees.prune(workshop, root, found[0]) if found else None

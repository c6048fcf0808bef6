"""Verifies Git storage from the log itself. It trusts no cache, and changes nothing."""

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping

from monotrunk.git.objects import TREE
from monotrunk.git.pack_log import MONOREPO_ID, START, PackVanished, RepositoryRemoved, Span, joined
from monotrunk.git.process import GitFailed, Priority
from monotrunk.git.refs import list_all
from monotrunk.git.repository import Repository
from monotrunk.git.workspace import Workspace, directory_in
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import quoted
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import tips
from monotrunk.storage.objects import ObjectUnreadable

Refs = Mapping[tuple[str, str], str]  # By scope and name.


async def find_faults(monorepo: Monorepo) -> AsyncIterator[str]:
    """One sentence for each fault. Safe while the server runs."""
    refs: dict[int, dict[tuple[str, str], str]] = defaultdict(dict)
    # Refs come first: the log only grows, so whatever is listed later holds their objects.
    for repo_id, scope, name, oid in await list_all(monorepo.database):
        refs[repo_id].update({(scope, name): oid} if name else {})
    for repo_id, own in refs.items():
        label = "the monorepo" if repo_id == MONOREPO_ID else f"ImportRepo {repo_id}"
        with monorepo.git.resources.workspace(Priority.BACKGROUND) as workspace:
            try:
                faults = await _fetch_log(monorepo.git.repository(repo_id), workspace)
            except RepositoryRemoved:
                continue
            faults += await _check_connectivity(workspace, own)
            if repo_id == MONOREPO_ID:
                faults += await _check_tips(workspace, own)
        for fault in faults:
            yield f"{label}: {fault}"


async def _fetch_log(repository: Repository, workspace: Workspace) -> list[str]:
    faults: dict[Span, str | None] = {}
    spans = list(joined(await repository.log.entries_after(START)))
    while True:
        for span in spans:
            if span not in faults:
                faults[span] = await _fetch(repository, workspace, span)
        failed = [span for span in spans if faults[span]]
        if not failed:
            break
        # A compaction may have replaced them. They are faults only if the log still has them.
        tried, spans = spans, list(joined(await repository.log.entries_after(START)))
        if all(_is_listed(span, spans) for span in failed):
            spans = tried
            break
    starts = zip(spans, [0, *(span.hi for span in spans)], strict=False)
    gaps = [f"the log has a gap before entry {span.hi}" for span, end in starts if span.lo != end]
    return gaps + [str(faults[span]) for span in failed]


def _is_listed(span: Span, spans: list[Span]) -> bool:
    return any((each.lo, each.object_key) == (span.lo, span.object_key) for each in spans)


async def _fetch(repository: Repository, workspace: Workspace, span: Span) -> str | None:
    name = span.object_key or f"of log entries {span.lo + 1} to {span.hi}"
    try:
        await repository.log.fetch(span, workspace)
    except PackVanished:
        return f"pack {name} is missing"
    except ObjectUnreadable:
        return f"pack {name} cannot be read"
    except GitFailed:
        return f"pack {name} is corrupt"
    return None


async def _check_connectivity(workspace: Workspace, refs: Refs) -> list[str]:
    if await workspace.is_connected(refs.values()):
        return []
    return [
        f"ref {quoted(name)} of {quoted(scope)} is not fully connected"
        for (scope, name), oid in refs.items()
        if not await workspace.is_connected([oid])
    ]


async def _check_tips(workspace: Workspace, refs: Refs) -> list[str]:
    live = {scope: oid for (scope, name), oid in refs.items() if name == tips.MAIN}
    if paths.ROOT not in live:
        return ["there is no root tip"] if refs else []
    own = await workspace.describe([f"{oid}^{{tree}}" for oid in live.values()])
    in_root = await workspace.describe([directory_in(live[paths.ROOT], path[1:]) for path in live])
    return [
        f"the tip of {quoted(path)} is not that directory in the root tree"
        for path, tree, expected in zip(live, own, in_root, strict=True)
        if tree != expected or (tree and tree.kind != TREE)
    ]

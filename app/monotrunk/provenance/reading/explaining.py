"""From lines of commits to the edits that wrote them, through any commits that only moved them."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from monotrunk.git import history
from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.monorepo import paths
from monotrunk.monorepo.history.revisions import Located
from monotrunk.monorepo.trunk import tips
from monotrunk.monorepo.trunk.journal import ScopedCommit, originals_of
from monotrunk.provenance.candidates import match_commit
from monotrunk.provenance.commit_diffs import diff_of
from monotrunk.provenance.commit_times import window_of
from monotrunk.provenance.matching.rules import Matched
from monotrunk.provenance.origins import moves_of, trace
from monotrunk.provenance.reading.accounts import (
    Account,
    ClaimedLine,
    FileVersion,
    blob_of,
    stored_accounts,
)
from monotrunk.provenance.reading.summaries import heads_summed_up
from monotrunk.provenance.reading.trails import Trails
from monotrunk.provenance.service import Provenance

WantedLines = Mapping[FileVersion, Collection[int]]
Explained = dict[FileVersion, dict[int, ClaimedLine]]  # By line number.

# For the work that needs git: matching commits that are on no main branch, and tracing lines.
_SECONDS = 15
_MAX_MOVES = 32
# Anyone may push commits that claim to sum each other up.
_MAX_SUMMARIES = 16


class Explainer:
    """For one request. It knows no caller: whoever shows an edit must check that it may be read."""

    def __init__(self, provenance: Provenance, located: Located, seconds: float = _SECONDS) -> None:
        self.is_cut = False
        self._provenance = provenance
        self._located = located
        self._deadline = time.monotonic() + seconds
        self._unlanded: dict[str, Matched | None] = {}
        self._summaries_entered = 0
        self._trails = Trails()

    def version(self, commit: str, path: str) -> FileVersion:
        return FileVersion(self._located.repository.id, self._located.scope, commit, path)

    async def explain_blamed(self, wanted: WantedLines, *, is_at_tip: bool) -> Explained:
        """For lines as blame finds them, in the located commit or before it."""
        await self._find_unlanded(is_at_tip)
        self._trails = Trails()
        found = await self._explain(wanted, _MAX_MOVES)
        if self._trails.displaced:
            await self._put_back(wanted, found)
        return found

    async def explain_added(self, oid: str, wanted: WantedLines, *, is_at_tip: bool) -> Explained:
        """For the lines that one commit adds. Those that it only moved are not its work."""
        await self._find_unlanded(is_at_tip)
        if len((await self._located.repository.commit(oid)).parents) > 1:
            here = ScopedCommit(oid, self._located.scope)
            accounts = {v: await self._blamed(v, here, lines) for v, lines in wanted.items()}
            return await self._resolve(wanted, accounts, _MAX_MOVES)
        return await self._explain(wanted, 0)

    async def _put_back(self, wanted: WantedLines, found: Explained) -> None:
        trails = self._trails
        oids = {version.commit for version, _ in trails.displaced.values()}
        trails.originals |= await originals_of(self._provenance.tenant.database, list(oids))
        places = dict(trails.true_places(wanted))
        again: dict[FileVersion, set[int]] = defaultdict(set)
        for version, number in filter(None, places.values()):
            again[version].add(number)
        truly = await self._explain(again, _MAX_MOVES)
        for (version, number), place in places.items():
            found[version].pop(number, None)
            if place and (claim := truly[place[0]].get(place[1])):
                found[version][number] = claim

    async def _explain(self, wanted: WantedLines, moves_left: int) -> Explained:
        provenance = self._provenance
        may_be_copies = {
            ScopedCommit(v.commit, v.scope) for v in wanted if v.repo_id == MONOREPO_ID
        }
        linked = await originals_of(provenance.tenant.database, [oid for oid, _ in may_be_copies])
        self._trails.originals |= linked
        heads = await heads_summed_up(provenance, may_be_copies, linked)
        accounts, summed_up, landed = {}, {}, []
        for version, lines in wanted.items():
            likely = heads.get(ScopedCommit(version.commit, version.scope), ())
            original = linked.get(version.commit)
            if moves_left and original and await self._came_in(original, version):
                likely = [*likely, original]
            if head := await self._with_same_file(likely, version):
                summed_up[version] = await self._blamed(version, head, lines)
            elif version == self.version(*version[2:]) and version.commit in self._unlanded:
                accounts[version] = await self._matched_now(version, lines, moves_left > 0)
            else:
                landed.append(version)
        accounts |= await stored_accounts(provenance, landed, linked)
        found = await self._resolve(wanted, accounts, moves_left)
        if self._summaries_entered == _MAX_SUMMARIES or not summed_up:
            self.is_cut |= bool(summed_up)
            return found
        self._summaries_entered += 1
        behind = await self._resolve(wanted, summed_up, max(moves_left, 1))
        self._summaries_entered -= 1
        return found | {version: behind[version] for version in summed_up}

    async def _resolve(
        self, wanted: WantedLines, accounts: Mapping[FileVersion, Account], moves_left: int
    ) -> Explained:
        found: Explained = {version: {} for version in wanted}
        further: dict[FileVersion, set[int]] = defaultdict(set)
        moved = []
        for version, account in accounts.items():
            for number, taken_for in account.displaced.items():
                self._trails.displaced[version, number] = taken_for
            for number in wanted[version]:
                if number in account.edits:
                    claim = ClaimedLine(account.edits[number], number, account.edits)
                    found[version][number] = claim
                elif moves_left and (earlier := account.earlier.get(number)):
                    further[earlier[0]].add(earlier[1])
                    self._trails.moves[version, number] = earlier
                    moved.append((version, number, *earlier))
        if further:
            before = await self._explain(further, moves_left - 1)
            for version, number, origin, there in moved:
                if there in before[origin]:
                    found[version][number] = before[origin][there]
        return found

    async def _find_unlanded(self, is_at_tip: bool) -> None:
        monorepo, located = self._provenance.monorepo, self._located
        if is_at_tip or self._unlanded:
            return
        if located.repository.id == MONOREPO_ID:
            main = await tips.committed(monorepo.database, located.scope)
        else:
            imported = await monorepo.import_at(located.scope)
            main = imported.head if imported else None
        if main != located.commit:
            async with located.repository.workspace() as workspace:
                found = await history.commits_since(workspace, main, [located.commit])
            self._unlanded = dict.fromkeys(found)

    async def _came_in(self, original: ScopedCommit, copy: FileVersion) -> bool:
        """Whether the file may have been renamed from outside the directory that the copy has."""
        if original.scope == copy.scope or not paths.is_below(copy.scope, original.scope):
            return False
        repository = self._provenance.monorepo.repository
        parents = (await repository.commit(original.oid)).parents
        before = [ScopedCommit(parent, original.scope) for parent in parents[:1]]
        return bool(before) and not await blob_of(repository, before[0], copy.path)

    async def _with_same_file(
        self, others: Sequence[ScopedCommit], version: FileVersion
    ) -> ScopedCommit | None:
        repository, own = self._provenance.monorepo.repository, (version.commit, version.scope)
        for other in others:
            here = await blob_of(repository, ScopedCommit(*own), version.path)
            if await blob_of(repository, other, version.path) == here:
                return other
        return None

    async def _blamed(
        self, version: FileVersion, at: ScopedCommit, lines: Collection[int]
    ) -> Account:
        account = Account()
        if self.has_time():
            repository = self._provenance.monorepo.git.repository(version.repo_id)
            async with repository.workspace() as workspace:
                origins = await trace(workspace, at.scope, at.oid, version.path, lines)
            account.add_moves(version.repo_id, at.scope, origins, lines, lines)
        return account

    async def _matched_now(
        self, version: FileVersion, lines: Collection[int], follows_moves: bool
    ) -> Account:
        """A commit that is on no main branch uses nothing up, so nothing is stored."""
        account, tenant = Account(), self._provenance.tenant
        commit = await self._located.repository.commit(version.commit)
        if (matched := self._unlanded[commit.oid]) is None:
            if not self.has_time():
                return account
            async with self._located.repository.workspace() as workspace:
                diff = await diff_of(workspace, version.scope, commit)
            matched = self._unlanded[commit.oid] = await match_commit(
                tenant,
                tenant.database,
                self._located.repository,
                version.scope,
                diff,
                window_of(commit),
            )
        for claim in matched.claims:
            if claim.path == version.path:
                account.edits |= dict.fromkeys(claim.lines, claim.edit_id)
        unclaimed = set(lines) - account.edits.keys()
        for path, numbers, old_path, old_numbers in moves_of(matched) if follows_moves else ():
            is_needed = min(numbers) < 0 or not unclaimed.isdisjoint(numbers)
            if path == version.path and is_needed and self.has_time():
                async with self._located.repository.workspace() as workspace:
                    parent = commit.parents[0]
                    origins = await trace(workspace, version.scope, parent, old_path, old_numbers)
                account.add_moves(version.repo_id, version.scope, origins, numbers, old_numbers)
        return account

    def has_time(self) -> bool:
        self.is_cut |= time.monotonic() > self._deadline
        return not self.is_cut

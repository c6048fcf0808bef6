"""From lines of commits to the edits that wrote them, through any commits that only moved them."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping

from monotrunk.git import history
from monotrunk.git.objects import Commit
from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.monorepo.history.revisions import Located
from monotrunk.monorepo.trunk import tips
from monotrunk.monorepo.trunk.journal import ScopedCommit
from monotrunk.provenance.candidates import match_commit
from monotrunk.provenance.commit_diffs import diff_of
from monotrunk.provenance.commit_times import window_of
from monotrunk.provenance.matching.rules import Matched
from monotrunk.provenance.origins import moves_of, trace
from monotrunk.provenance.reading.accounts import Account, FileVersion, blob_of, stored_accounts
from monotrunk.provenance.service import Provenance

WantedLines = Mapping[FileVersion, Collection[int]]
EditIds = dict[FileVersion, dict[int, int]]  # By line number.

# For the work that needs git: matching commits that are on no main branch, and tracing lines.
_SECONDS = 15
_MAX_MOVES = 32
_SUMMARY = b"Land "


class Explainer:
    """For one request. It knows no caller: whoever shows an edit must check that it may be read."""

    def __init__(self, provenance: Provenance, located: Located) -> None:
        self.is_cut = False
        self._provenance = provenance
        self._located = located
        self._deadline = time.monotonic() + _SECONDS
        self._unlanded: dict[str, Matched | None] = {}

    def version(self, commit: str, path: str) -> FileVersion:
        return FileVersion(self._located.repository.id, self._located.scope, commit, path)

    async def explain(
        self, wanted: WantedLines, *, is_at_tip: bool, follows_moves: bool
    ) -> EditIds:
        """The commits are in the located history, and at or before the located commit."""
        if not is_at_tip:
            self._unlanded = dict.fromkeys(await self._commits_off_main())
        return await self._explain(wanted, _MAX_MOVES if follows_moves else 0)

    async def explain_brought(self, wanted: WantedLines, *, is_at_tip: bool) -> EditIds:
        """For lines that a merge or a summary brought, and that other commits wrote."""
        accounts = {
            version: await self._blamed(version, ScopedCommit(version.commit, version.scope), lines)
            for version, lines in wanted.items()
        }
        if not is_at_tip:
            self._unlanded = dict.fromkeys(await self._commits_off_main())
        return await self._resolve(wanted, accounts, _MAX_MOVES)

    async def _explain(self, wanted: WantedLines, moves_left: int) -> EditIds:
        accounts, landed = {}, []
        for version, lines in wanted.items():
            commit = await self._commit(version)
            if source := await self._summed_up(version, commit):
                accounts[version] = await self._blamed(version, source, lines)
            elif version == self.version(*version[2:]) and commit.oid in self._unlanded:
                accounts[version] = await self._matched_now(version, commit, lines, moves_left > 0)
            else:
                landed.append(version)
        accounts |= await stored_accounts(self._provenance, landed)
        return await self._resolve(wanted, accounts, moves_left)

    async def _resolve(
        self, wanted: WantedLines, accounts: Mapping[FileVersion, Account], moves_left: int
    ) -> EditIds:
        found: EditIds = {version: {} for version in wanted}
        further: dict[FileVersion, set[int]] = defaultdict(set)
        moved = []
        for version, account in accounts.items():
            for number in wanted[version]:
                if number in account.edits:
                    found[version][number] = account.edits[number]
                elif moves_left and (earlier := account.earlier.get(number)):
                    further[earlier[0]].add(earlier[1])
                    moved.append((version, number, *earlier))
        if further:
            before = await self._explain(further, moves_left - 1)
            for version, number, origin, there in moved:
                if there in before[origin]:
                    found[version][number] = before[origin][there]
        return found

    async def _commit(self, version: FileVersion) -> Commit:
        repository = self._provenance.monorepo.git.repository(version.repo_id)
        return await repository.commit(version.commit)

    async def _commits_off_main(self) -> list[str]:
        monorepo, located = self._provenance.monorepo, self._located
        if located.repository.id == MONOREPO_ID:
            main = await tips.committed(monorepo.database, located.scope)
        else:
            imported = await monorepo.import_at(located.scope)
            main = imported.head if imported else None
        if main == located.commit:
            return []
        async with located.repository.workspace() as workspace:
            return await history.commits_since(workspace, main, [located.commit])

    async def _summed_up(self, version: FileVersion, commit: Commit) -> ScopedCommit | None:
        """Where the file has its own history, if a long push left only one commit here."""
        if version.repo_id != MONOREPO_ID or not is_summary(commit):
            return None
        repository, source = self._provenance.monorepo.repository, tips.source_named_in(commit)
        if not (source and await repository.has_commit(source.oid)):
            return None
        here = await blob_of(repository, ScopedCommit(commit.oid, version.scope), version.path)
        return source if await blob_of(repository, source, version.path) == here else None

    async def _blamed(
        self, version: FileVersion, at: ScopedCommit, lines: Collection[int]
    ) -> Account:
        account = Account()
        if self._has_time():
            repository = self._provenance.monorepo.git.repository(version.repo_id)
            async with repository.workspace() as workspace:
                origins = await trace(workspace, at.scope, at.oid, version.path, lines)
            account.add_moves(version.repo_id, at.scope, origins, lines, lines)
        return account

    async def _matched_now(
        self, version: FileVersion, commit: Commit, lines: Collection[int], follows_moves: bool
    ) -> Account:
        """A commit that is on no main branch uses nothing up, so nothing is stored."""
        account, tenant = Account(), self._provenance.tenant
        if (matched := self._unlanded[commit.oid]) is None:
            if not self._has_time():
                return account
            async with self._located.repository.workspace() as workspace:
                files = (await diff_of(workspace, version.scope, commit)).files
            matched = self._unlanded[commit.oid] = await match_commit(
                tenant, tenant.database, version.scope, files, window_of(commit)
            )
        for claim in matched.claims:
            if claim.path == version.path:
                account.edits |= dict.fromkeys(claim.lines, claim.edit_id)
        unclaimed = set(lines) - account.edits.keys()
        for path, numbers, old_path, old_numbers in moves_of(matched) if follows_moves else ():
            if path == version.path and not unclaimed.isdisjoint(numbers) and self._has_time():
                async with self._located.repository.workspace() as workspace:
                    parent = commit.parents[0]
                    origins = await trace(workspace, version.scope, parent, old_path, old_numbers)
                account.add_moves(version.repo_id, version.scope, origins, numbers, old_numbers)
        return account

    def _has_time(self) -> bool:
        self.is_cut |= time.monotonic() > self._deadline
        return not self.is_cut


def is_summary(commit: Commit) -> bool:
    is_marked = b"\n\n" + _SUMMARY in commit.data and tips.source_named_in(commit)
    return bool(is_marked) and commit.description.message.startswith(_SUMMARY)

"""The sessions behind the lines that one commit adds."""

import asyncio
from collections import Counter

from monotrunk.auth.caller import Caller
from monotrunk.git.patches import FilePatch, Patches
from monotrunk.monorepo.history import commits
from monotrunk.monorepo.history.changes import changes_of
from monotrunk.monorepo.history.revisions import THE_TIP, Located
from monotrunk.provenance.matching.diffs import read_patch
from monotrunk.provenance.origins import spans
from monotrunk.provenance.reading.explaining import Explainer
from monotrunk.provenance.reading.sources import record_reading, size_of, sources_of
from monotrunk.provenance.service import Provenance
from monotrunk_models.provenance import CommitProvenance, SourcedFile, SourcedRange

_Changes = tuple[Located, str, Patches]


async def commit_provenance(
    provenance: Provenance, caller: Caller, path: str, rev: str = ""
) -> CommitProvenance:
    answer = await unaudited_commit_provenance(provenance, caller, path, rev)
    return await _audited(provenance, caller, answer)


async def unaudited_commit_provenance(
    provenance: Provenance, caller: Caller, path: str, rev: str
) -> CommitProvenance:
    """For those who leave the prompts out."""
    changes = await changes_of(provenance.monorepo, provenance.admit(caller), path, rev)
    return await _explained(provenance, caller, rev, changes, Explainer(provenance, changes[0]))


async def provenance_of_changes(
    provenance: Provenance, caller: Caller, rev: str, changes: _Changes, seconds: float
) -> CommitProvenance:
    """For what `changes_of` gave, or some of its files. `seconds` bound the work that needs git."""
    explainer = Explainer(provenance, changes[0], seconds)
    answer = await _explained(provenance, caller, rev, changes, explainer)
    return await _audited(provenance, caller, answer)


async def _audited(
    provenance: Provenance, caller: Caller, answer: CommitProvenance
) -> CommitProvenance:
    shown = (each["source"] for file in answer["files"] for each in file["ranges"])
    await record_reading(provenance.tenant, caller, shown)
    return answer


async def _explained(
    provenance: Provenance, caller: Caller, rev: str, changes: _Changes, explainer: Explainer
) -> CommitProvenance:
    located, oid, changed = changes
    added = await asyncio.to_thread(list, map(_added_lines, changed.files))
    wanted = {
        explainer.version(oid, located.spelled(file.path)): numbers
        for file, numbers in zip(changed.files, added, strict=True)
        if numbers
    }
    edits = await explainer.explain_added(oid, wanted, is_at_tip=rev in THE_TIP)
    ids = {claim.edit for own in edits.values() for claim in own.values()}
    sources = await sources_of(provenance.tenant, caller, ids)

    files: list[SourcedFile] = []
    shares: Counter[tuple[int, str]] = Counter()
    room = commits.MAX_TOTAL_BYTES
    for version, numbers in wanted.items():
        own = {n: claim.edit for n, claim in edits[version].items() if claim.edit in sources}
        ranges: list[SourcedRange] = []
        for start, end, edit in spans({number: own.get(number) for number in numbers}):
            source = None if edit is None else sources[edit]
            if source:
                shares[source["capture_id"], source["session"]] += end - start + 1
            if (room := room - size_of(source)) >= 0:
                ranges.append({"start": start, "end": end, "source": source})
        if ranges:
            files.append({"path": version.path, "ranges": ranges})
    (shown,), is_cut = await commits.show(located, [oid])
    return {
        "commit": shown,
        "added_lines": sum(file.additions for file in changed.files),
        "attributed_lines": shares.total(),
        "sessions": [
            {"capture_id": capture_id, "session": session, "lines": lines}
            for (capture_id, session), lines in shares.most_common()
        ],
        "files": files,
        "truncated": is_cut or changed.is_cut or explainer.is_cut or room < 0,
    }


def _added_lines(file: FilePatch) -> list[int]:
    return list(read_patch("", "", file.text or b"").added)

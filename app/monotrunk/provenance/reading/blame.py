"""The commit and the prompt behind each line of a file."""

from collections import defaultdict
from itertools import groupby

from monotrunk.auth.caller import Caller
from monotrunk.monorepo.history import commits
from monotrunk.monorepo.history.blame import BlamedFile, blame_file
from monotrunk.monorepo.history.revisions import THE_TIP
from monotrunk.provenance.reading.accounts import FileVersion
from monotrunk.provenance.reading.explaining import Explainer
from monotrunk.provenance.reading.sources import record_reading, size_of, sources_of
from monotrunk.provenance.service import Provenance
from monotrunk_models.provenance import SourcedBlame, SourcedBlameRange


async def blame_with_sources(
    provenance: Provenance, caller: Caller, path: str, rev: str = ""
) -> SourcedBlame:
    blamed = await blame_file(provenance.monorepo, provenance.admit(caller), path, rev)
    return await with_sources(
        provenance, caller, blamed, Explainer(provenance, blamed.located), rev
    )


async def with_sources(
    provenance: Provenance, caller: Caller, blamed: BlamedFile, explainer: Explainer, rev: str
) -> SourcedBlame:
    """One `explainer` may serve several files of a commit."""
    wanted: dict[FileVersion, list[int]] = defaultdict(list)
    for hunk in blamed.lines:
        numbers = range(hunk.original_start, hunk.original_end + 1)
        wanted[explainer.version(hunk.commit, hunk.original_path)] += numbers
    edits = await explainer.explain_blamed(wanted, is_at_tip=rev in THE_TIP)
    ids = {edit for own in edits.values() for edit in own.values()}
    sources = await sources_of(provenance.tenant, caller, ids)

    # Unreadable sessions leave no trace, not even in where the ranges end.
    joined: list[tuple[int, int, str, int | None]] = []
    for hunk in blamed.lines:
        own, start = edits[explainer.version(hunk.commit, hunk.original_path)], hunk.start
        for edit, run in groupby(range(hunk.original_start, hunk.original_end + 1), own.get):
            end, key = start + sum(1 for _ in run) - 1, edit if edit in sources else None
            follows_on = bool(joined) and joined[-1][1:] == (start - 1, hunk.commit, key)
            joined.append((joined.pop()[0] if follows_on else start, end, hunk.commit, key))
            start = end + 1

    shown = await commits.show(blamed.located, (commit for _, _, commit, _ in joined))
    ranges: list[SourcedBlameRange] = []
    room = commits.MAX_TOTAL_BYTES
    for (start, end, _, edit), commit in zip(joined, shown.commits, strict=False):
        source = None if edit is None else sources[edit]
        if (room := room - size_of(source)) < 0:
            break
        ranges.append({"start": start, "end": end, "commit": commit, "source": source})
    await record_reading(provenance.tenant, caller, (each["source"] for each in ranges))
    is_cut = blamed.is_cut or shown.is_cut or explainer.is_cut or room < 0
    return {"ranges": ranges, "truncated": is_cut}

"""The commit and the prompt behind each line of a file."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping

from monotrunk.auth.caller import Caller
from monotrunk.git.pack_reader import TooLarge
from monotrunk.monorepo.history import commits
from monotrunk.monorepo.history.blame import BlamedFile, blame_file
from monotrunk.monorepo.history.revisions import THE_TIP, Located
from monotrunk.provenance.origins import spans
from monotrunk.provenance.reading.accounts import ClaimedLine, FileVersion
from monotrunk.provenance.reading.explaining import Explainer
from monotrunk.provenance.reading.sources import record_reading, size_of, sources_of
from monotrunk.provenance.reading.strays import (
    LineWriter,
    doubled_lines,
    stray_boilerplate,
    stray_brackets,
)
from monotrunk.provenance.service import Provenance
from monotrunk.transcripts.added_lines import split_lines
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
    ids = {claim.edit for own in edits.values() for claim in own.values()}
    sources = await sources_of(provenance.tenant, caller, ids)

    # Unreadable sessions leave no trace, not even in where the ranges end.
    claims: dict[int, ClaimedLine | None] = {}
    writers: dict[int, LineWriter] = {}
    for hunk in blamed.lines:
        own = edits[explainer.version(hunk.commit, hunk.original_path)]
        there = map(own.get, range(hunk.original_start, hunk.original_end + 1))
        for number, found in enumerate(there, hunk.start):
            claims[number] = claim = found if found and found.edit in sources else None
            writers[number] = hunk.commit, claim.edit if claim else None
    if sources:
        await asyncio.to_thread(_correct, writers, claims, await _content(blamed.located))
    joined = [(start, end, *writer) for start, end, writer in spans(writers)]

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


async def _content(located: Located) -> bytes:
    """Empty for a large file, which then stays as Git blamed it."""
    try:
        return await located.repository.small_blob((await located.entry()).oid) or b""
    except TooLarge:
        return b""


def _correct(
    writers: dict[int, LineWriter], claims: Mapping[int, ClaimedLine | None], content: bytes
) -> None:
    """The commits remain those that Git names."""
    lines = split_lines(content.decode(errors="replace"))
    for number in {*stray_boilerplate(lines, claims), *doubled_lines(lines, writers)}:
        writers[number] = writers[number][0], None
    for number, opener in stray_brackets(lines, writers, claims).items():
        writers[number] = writers[number][0], writers[opener][1]

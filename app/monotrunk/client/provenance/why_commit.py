"""`why COMMIT`."""

import os
import re
from collections import defaultdict
from pathlib import Path

from rich.text import Text

from monotrunk.client.provenance.api import ProvenanceApi
from monotrunk.client.provenance.places import ServerClone
from monotrunk.client.provenance.surroundings import title_of
from monotrunk.client.provenance.wording import (
    SHORT_ID,
    Sheet,
    print_json,
    prompt_key,
    prompt_of,
    spans,
    warn,
)
from monotrunk.client.terminal import counted, one_line
from monotrunk.errors import UserError
from monotrunk_models.provenance import CommitProvenance, LineSource

MAX_PROMPT_LINES = 4
MAX_FILES = 8

RangesByPath = dict[str, list[tuple[int, int]]]


def explain_commit(api: ProvenanceApi, name: str, as_json: bool) -> None:
    clone = ServerClone.holding(Path.cwd(), api)
    local = clone.tree.commit_named(name)
    if not local and not re.fullmatch(r"[0-9a-f]{40}", name):
        shown = one_line(name)
        raise UserError(
            f"Give a line, as in {shown}:12; `monotrunk blame` shows a whole file."
            if os.path.lexists(name)
            else f"{shown} is neither FILE:LINE nor a commit of this clone."
        )
    index = api.await_index()
    found = api.commit(clone.repo, local or name)
    if found is None:
        raise UserError(
            f"The server has no commit {(local or name)[:SHORT_ID]} in {one_line(clone.repo)}: "
            "it is not pushed yet, or it landed under another id, as a merged change list does."
        )
    sources = [each["source"] for file in found["files"] for each in file["ranges"]]
    by_session = {source["capture_id"]: source for source in sources if source}
    titles = {each: title_of(api, source) for each, source in by_session.items()}
    if as_json:
        sessions = [{**each, "title": titles.get(each["capture_id"])} for each in found["sessions"]]
        print_json({**found, "sessions": sessions, "index": index})
    else:
        _print(found, titles, clone.repo)
    warn(index, found["truncated"])


def _print(found: CommitProvenance, titles: dict[int, str | None], repo: str) -> None:
    sources: dict[tuple[int, int], LineSource] = {}
    written = defaultdict[tuple[int, int] | None, RangesByPath](lambda: defaultdict(list))
    for file in found["files"]:
        path = file["path"].removeprefix(repo.rstrip("/") + "/")
        for each in file["ranges"]:
            if source := each["source"]:
                sources.setdefault(prompt_key(source), source)
            written[prompt_key(source) if source else None][path].append(
                (each["start"], each["end"])
            )

    sheet, added, attributed = Sheet(), found["added_lines"], found["attributed_lines"]
    for row in sheet.commit(found["commit"]):
        sheet.console.print(row, no_wrap=True, overflow="ellipsis")
    summary = f"{counted(added, 'line')} added"
    if attributed:
        summary += f", {attributed:,} of them from {counted(len(found['sessions']), 'session')}"
    sheet.console.print(summary)

    for share in found["sessions"]:
        keys = sorted(key for key in sources if key[0] == share["capture_id"])
        if keys:
            rows = sheet.session(sources[keys[0]], titles[share["capture_id"]])
            rows[-1].append(f", {counted(share['lines'], 'line')}")
            sheet.section("Session", rows)
        for key in keys:
            prompt = sheet.prose(prompt_of(sources[key]), "bold", MAX_PROMPT_LINES)
            sheet.section("Prompt", prompt + _places(written[key]))
    if added > attributed:
        heading = Text(f"{counted(added - attributed, 'line')} unattributed")
        sheet.section("Other" if attributed else "Session", [heading, *_places(written[None])])
    if found["sessions"]:
        sheet.commands(
            [
                (f"monotrunk capture show {found['sessions'][0]['capture_id']}", "a whole session"),
                ("monotrunk why FILE:LINE", "the agent's words around one edit"),
            ]
        )


def _places(ranges: RangesByPath) -> list[Text]:
    rows = [f"  {one_line(path)}:{spans(each)}" for path, each in ranges.items()]
    if len(rows) > MAX_FILES + 1:
        rows[MAX_FILES:] = [f"  … {counted(len(rows) - MAX_FILES, 'more file')}"]
    return [Text(row, "green") for row in rows]

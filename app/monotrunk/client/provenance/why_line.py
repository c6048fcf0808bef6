"""`why FILE:LINE`."""

from pathlib import Path

from rich.text import Text

from monotrunk.client.provenance.api import ProvenanceApi
from monotrunk.client.provenance.surroundings import WordsAround, place_in, surroundings, title_of
from monotrunk.client.provenance.tracing import TracedFile, trace
from monotrunk.client.provenance.wording import SHORT_ID, Sheet, print_json, prompt_of, warn
from monotrunk.client.terminal import local_time, one_line, printable
from monotrunk.transcripts.added_lines import split_lines

MAX_PROMPT_LINES = 30
MAX_REPLY_LINES = 10
DIFF_LINES_EACH_WAY = 4
DIFF_STYLES = {"+": "green", "-": "red"}
UNATTRIBUTED = (
    "Unattributed: no edit in a session that you may read matches this line.\n"
    "If an agent wrote it, `monotrunk capture sync` where it ran uploads its session."
)


def explain_line(
    api: ProvenanceApi, name: str, file: Path | None, number: int, as_json: bool
) -> None:
    index = api.await_index()
    traced = trace(api, name, file, number)
    (line,) = traced.lines
    title = line.source and title_of(api, line.source)
    around = line.source and surroundings(api, line.source, traced.path, line.text)
    if as_json:
        print_json(
            {
                "path": traced.path,
                "line": number,
                "text": line.text,
                "state": line.state,
                "commit": line.commit,
                "local_commit": line.local_commit,
                "source": line.source,
                "title": title,
                "around": around,
                "truncated": traced.truncated,
                "index": index,
            }
        )
    else:
        _print(f"{name}:{number}", traced, title or None, around or None)
    warn(index, traced.truncated)


def _print(place: str, traced: TracedFile, title: str | None, around: WordsAround | None) -> None:
    sheet, (line,) = Sheet(), traced.lines
    heading = Text.assemble((one_line(place), "bold"), "  ", printable(line.text.strip()))
    sheet.console.print(heading, no_wrap=True, overflow="ellipsis")
    if line.state in ("not_committed", "not_pushed"):
        sheet.section("Commit", sheet.prose(_not_on_the_server(traced)))
        return

    more = []
    if line.commit:
        sheet.section("Commit", sheet.commit(line.commit))
        if traced.clone:
            # The server takes only whole ids, and Git only those that it has.
            known = traced.clone.tree.commit_named(line.commit["id"][:SHORT_ID])
            commit = line.commit["id"][: SHORT_ID if known == line.commit["id"] else None]
            more.append((f"monotrunk why {one_line(commit)}", "the whole commit"))
    if not (source := line.source):
        sheet.section("Session", sheet.prose(UNATTRIBUTED))
        sheet.commands(more)
        return

    session = sheet.session(source, title)
    if around and (edit := around["diff"] or around["call"]) and edit["time"]:
        session[-1].append(f", {one_line(local_time(edit['time']))}")
    sheet.section("Session", session)
    sheet.section("Prompt", sheet.prose(prompt_of(source), "bold", MAX_PROMPT_LINES))
    if around:
        if decision := around["decision"]:
            sheet.section("Then", sheet.prose(decision["text"], "bold", MAX_REPLY_LINES))
        if before := around["before"]:
            sheet.section("Agent", sheet.prose(before["text"], most=MAX_REPLY_LINES))
        sheet.section("Edit", _edit(around, line.text))
        if after := around["after"]:
            sheet.section("Agent", sheet.prose(after["text"], most=MAX_REPLY_LINES))
    sessions = {
        source["capture_id"]: "the whole session",
        source["via_capture_id"]: "the sub-agent",
    }
    shows = [(f"monotrunk capture show {each}", use) for each, use in sessions.items() if each]
    sheet.commands(shows + more)


def _not_on_the_server(traced: TracedFile) -> str:
    if commit := traced.lines[0].local_commit:
        return (
            f"Not pushed yet: the server does not have {commit[:SHORT_ID]}, which added this line."
        )
    if traced.is_tracked:
        return "Not committed yet: this line is one of your local changes."
    return "Not committed yet: Git does not track this file. If you renamed it, stage that."


def _edit(around: WordsAround, text: str) -> list[Text]:
    if not (diff := around["diff"]):
        return []
    tool = around["call"] and around["call"]["tool"]
    rows = [Text(one_line(f"{diff['path'] or ''}{f' ({tool})' if tool else ''}"), "dim")]
    patch = split_lines(diff["text"])
    # A line that was wrapped anew is not in the patch, and any other part of it would mislead.
    if (at := place_in(patch, text)) is None:
        return rows
    start, end = at, at + 1
    while at - start < DIFF_LINES_EACH_WAY and start and not patch[start - 1].startswith("@@"):
        start -= 1
    while end - at <= DIFF_LINES_EACH_WAY and patch[end:] and not patch[end].startswith("@@"):
        end += 1
    for place, line in enumerate(patch[start:end], start):
        sign, style = line[:1], DIFF_STYLES.get(line[:1], "dim")
        shown = printable(f"{'>' if place == at else ' '} {sign} {line[1:].expandtabs(4)}").rstrip()
        rows.append(Text(shown, f"bold {style}" if place == at else style))
    return rows

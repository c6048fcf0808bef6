"""`blame FILE`."""

from collections import defaultdict
from itertools import groupby
from pathlib import Path

from rich.style import Style
from rich.text import Text

from monotrunk.client.provenance.api import ProvenanceApi
from monotrunk.client.provenance.tracing import TracedLine, trace
from monotrunk.client.provenance.wording import (
    SHORT_ID,
    Sheet,
    print_json,
    prompt_key,
    prompt_of,
    spans,
    warn,
    who,
)
from monotrunk.client.terminal import one_line, printable

MAX_AGENT_WIDTH = 20
COLOURS = ("cyan", "magenta", "green", "blue", "yellow")


def blame_file(api: ProvenanceApi, name: str, file: Path | None, as_json: bool) -> None:
    index = api.await_index()
    traced = trace(api, name, file, None)
    alike = groupby(traced.lines, lambda x: (x.state, x.commit, x.local_commit, x.source))
    runs = [list(lines) for _, lines in alike]
    if as_json:
        ranges = [
            {
                "start": run[0].number,
                "end": run[-1].number,
                "state": run[0].state,
                "commit": run[0].commit,
                "local_commit": run[0].local_commit,
                "source": run[0].source,
                "lines": [line.text for line in run],
            }
            for run in runs
        ]
        print_json(
            {"path": traced.path, "ranges": ranges, "truncated": traced.truncated, "index": index}
        )
    elif runs:
        sheet = Sheet()
        _print_lines(sheet, runs)
        _print_prompts(sheet, runs)
    warn(index, traced.truncated)


def _print_lines(sheet: Sheet, runs: list[list[TracedLine]]) -> None:
    """Without Rich's layout, which is slow for a long file and would cut or wrap its lines."""
    console, labels = sheet.console, [_label(run[0]) for run in runs]
    width, digits = max(map(len, labels)), len(str(runs[-1][-1].number))
    colours: dict[int, str] = {}
    for run, label in zip(runs, labels, strict=True):
        first, colour = run[0], "dim"
        if first.source:
            colour = colours.setdefault(
                first.source["capture_id"], COLOURS[len(colours) % len(COLOURS)]
            )
        commit = one_line(first.commit["id"] if first.commit else first.local_commit or "")
        margin = f"{commit[:SHORT_ID]:<{SHORT_ID}}  {label:<{width}}"
        if console.color_system and not console.no_color:
            margin = Style.parse(colour).render(margin)
        for line in run:
            console.file.write(f"{margin}  {line.number:>{digits}}  {printable(line.text)}\n")


def _label(line: TracedLine) -> str:
    if not line.source:
        return line.state.replace("_", " ")
    return f"{one_line(line.source['agent'], MAX_AGENT_WIDTH)} #{line.source['capture_id']}"


def _print_prompts(sheet: Sheet, runs: list[list[TracedLine]]) -> None:
    sources, written = {}, defaultdict(list)
    for run in runs:
        if source := run[0].source:
            sources[prompt_key(source)] = source
            written[prompt_key(source)].append((run[0].number, run[-1].number))
    for capture_id, of_session in groupby(sorted(sources), lambda key: key[0]):
        keys = list(of_session)
        rows = [Text.assemble((str(capture_id), "bold cyan"), "  ", who(sources[keys[0]]))]
        width = max(len(spans(written[key])) for key in keys)
        for key in keys:
            prompt = one_line(prompt_of(sources[key]), 200)
            rows.append(Text.assemble((spans(written[key]).ljust(width), "green"), "  ", prompt))
        sheet.section("Session", rows)

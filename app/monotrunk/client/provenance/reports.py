"""`capture search` and `capture usage`."""

import re
from itertools import groupby

from rich.table import Table
from rich.text import Text

from monotrunk.client.provenance.api import Filters, ProvenanceApi
from monotrunk.client.provenance.wording import print_json, warn
from monotrunk.client.terminal import local_time, one_line, open_console, printable
from monotrunk_models.provenance import UsageRow
from monotrunk_models.turns import SessionHit

ROLE_WIDTH = 10
LEAD_CHARACTERS = 30
USAGE_HEADINGS = ("SESSIONS", "TOKENS IN", "CACHED", "TOKENS OUT", "WRITTEN", "LANDED")


def print_search(
    api: ProvenanceApi, filters: Filters, limit: int, cursor: str | None, as_json: bool
) -> None:
    index = api.await_index()
    found = api.search(filters, limit, cursor)
    console, errors = open_console(), open_console(stderr=True)
    if as_json:
        print_json(found)
    elif not found["items"]:
        errors.print("Nothing matches in the sessions that you may read.")
    else:
        for number, (_, hits) in enumerate(groupby(found["items"], lambda x: x["capture_id"])):
            first, *others = hits
            facts = filter(None, [first["owner"], first["agent"], local_time(first["time"])])
            heading = Text.assemble(
                (f"{first['capture_id']}  ", "bold cyan"),
                (one_line(first["title"] or first["session"], 60), "bold"),
                (f"  {one_line(', '.join(facts))}", "dim"),
            )
            rows = [heading, *(_snippet(hit, console.width) for hit in (first, *others))]
            for row in [Text(), *rows] if number else rows:
                console.print(row, no_wrap=True, overflow="ellipsis")
        if found["next_cursor"]:
            errors.print("There may be more; raise --limit, or narrow the search.")
    warn(index)


def _snippet(hit: SessionHit, width: int) -> Text:
    start, end = hit["match"]
    text = hit["snippet"]
    lead, match, rest = (
        re.sub(r"\s+", " ", printable(part)) for part in (text[:start], text[start:end], text[end:])
    )
    # The line is cut on the right, and that must not take the match.
    if len(lead) > LEAD_CHARACTERS and ROLE_WIDTH + 2 + len(lead + match + rest) > width:
        lead = "…" + lead[-LEAD_CHARACTERS:]
    role = f"  {one_line(hit['role']):<{ROLE_WIDTH}}"
    return Text.assemble((role, "dim"), lead.lstrip(), (match, "bold yellow"), rest.rstrip())


def print_usage(api: ProvenanceApi, by: str, filters: Filters, as_json: bool) -> None:
    index = api.await_index()
    items = list(api.usage({**filters, "by": by}))
    errors = open_console(stderr=True)
    if as_json:
        print_json({"items": items, "next_cursor": None})
    elif not items:
        errors.print("No sessions match; `monotrunk capture sync` uploads some.")
    else:
        _print_table(by, items)
        is_priced = any("cost" in item for item in items)
        if is_priced and (unpriced := sum(item.get("unpriced_tokens", 0) for item in items)):
            errors.print(f"The cost leaves out {unpriced:,} tokens of models that have no price.")
    warn(index)


def _print_table(by: str, items: list[UsageRow]) -> None:
    is_priced = any("cost" in item for item in items)
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(by.upper(), overflow="fold")
    for heading in (*USAGE_HEADINGS, *["COST"] * is_priced):
        table.add_column(heading, justify="right", no_wrap=True)

    def add(key: str, sessions: str, rows: list[UsageRow], style: str = "") -> None:
        counts = [f"{sum(column):,}" for column in zip(*map(_counts, rows), strict=True)]
        costs = [row["cost"] for row in rows if "cost" in row]
        cost = [f"{sum(costs):,.2f}" if costs else "-"] * is_priced
        table.add_row(Text(key), sessions, *counts, *cost, style=style)

    for item in items:
        add(one_line(item["key"], 200) or "(unknown)", f"{item['sessions']:,}", [item])
    if len(items) > 1:
        # One session may count under several keys, so sessions do not add up.
        add("In all", "", items, "bold")
    open_console().print(table)


def _counts(row: UsageRow) -> tuple[int, ...]:
    tokens = row["input_tokens"], row["cached_input_tokens"], row["output_tokens"]
    return *tokens, row["lines_written"], row["lines_landed"]

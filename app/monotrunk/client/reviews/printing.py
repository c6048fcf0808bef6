"""Change lists as a table, and one of them in full."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from textwrap import indent

from rich.table import Table
from rich.text import Text

from monotrunk.client.terminal import local_time, one_line, open_console, printable
from monotrunk_models.monorepo import ChangedFile, ChangeListDetail, ChangeListSummary
from monotrunk_models.review import Comment

HEADINGS = ("LINK", "STATUS", "UPDATED", "AUTHOR", "PATH", "TITLE")


def print_change_lists(change_lists: Iterable[ChangeListSummary]) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(HEADINGS[0], style="bold cyan", no_wrap=True)
    for heading in HEADINGS[1:]:
        table.add_column(heading, overflow="fold")
    for each in change_lists:
        updated = local_time(datetime.fromtimestamp(each["updated_at"], UTC).isoformat())
        cells = each["link"], each["status"], updated, each["author"], each["path"], each["title"]
        table.add_row(*(Text(one_line(cell)) for cell in cells))
    if table.row_count:
        open_console().print(table)
    else:
        open_console(stderr=True).print("No change lists; `git push -o review` opens one.")


def print_change_list(
    detail: ChangeListDetail, files: Sequence[ChangedFile], comments: Iterable[Comment]
) -> None:
    console = open_console()
    console.print(Text(one_line(f"{detail['link']} {detail['title']}"), "bold"))
    for name, value in _facts(detail):
        console.print(f"{name:10}{one_line(value)}", soft_wrap=True)
    if detail["description"]:
        console.print(f"\n{_quoted(detail['description'])}", soft_wrap=True)
    console.print()
    for file in files:
        name = f"{file['old_path']} -> {file['path']}" if "old_path" in file else file["path"]
        console.print(f"{file['action']:10}{one_line(name)}", soft_wrap=True)
    for comment in comments:
        console.print(Text(f"\n{one_line(_heading(comment, detail['head']))}", "bold"))
        console.print(_quoted(comment["body"]), soft_wrap=True)


def _facts(detail: ChangeListDetail) -> Iterator[tuple[str, str]]:
    yield "Status", detail["status"] + (", can merge" if detail["can_merge"] else "")
    yield "Author", detail["author"]
    yield "Path", detail["path"]
    if detail["branch"]:
        yield "Branch", detail["branch"]
    yield "Head", detail["head"]
    if detail["merge_commit"]:
        yield "Merged as", detail["merge_commit"]
    for approval in detail["approvals"]:
        yield "Approved", f"{approval['owner']}, {local_time(approval['time'])}"
    for check in detail["checks"]:
        yield "Check", f"{check['context']}: {check['state']} {check['url'] or ''}"
    for lack in detail["missing"]:
        yield "Missing", lack


def _heading(comment: Comment, head: str) -> str:
    place = ":".join(str(each) for each in (comment["path"], comment["line"]) if each)
    parts = [comment["owner"], local_time(comment["time"]), place]
    return ", ".join(filter(None, parts)) + (" (of an earlier head)" * (comment["head"] != head))


def _quoted(text: str) -> str:
    """Indented, so that it cannot pass for a line of the report."""
    return indent(printable(text).strip(), "    ")

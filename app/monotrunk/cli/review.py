"""`monotrunk review`. The client is imported on use, which keeps `--help` instant."""

import json
import re
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Literal

import click

from monotrunk.cli.arguments import utf8_text
from monotrunk.cli.connection import connected, connection_options, json_option, limit_option
from monotrunk.cli.provenance import PLACE
from monotrunk.errors import UserError

if TYPE_CHECKING:
    from monotrunk.client.reviews.api import ReviewApi
    from monotrunk_models.monorepo import MergeStrategy
    from monotrunk_models.review import CommentRequest


def _link(text: str) -> str:
    link = text.rstrip("/").rpartition("/")[2].upper()
    if not re.fullmatch(r"[A-Z0-9]{8}", link):
        raise click.BadParameter("give the eight characters of a link, or its address.")
    return link


def _commit(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{7,40}", text):
        raise click.BadParameter("give at least seven digits of a commit id.")
    return text.lower()


link_argument = click.argument("link", type=_link)
head_option = click.option(
    "--head", metavar="COMMIT", type=_commit, help="Refuse unless this is still its head."
)


@click.group()
@connection_options
def review() -> None:
    """List, read, approve and merge change lists.

    A LINK is the eight characters that name one, or the address of its page.
    """


@review.command(name="list")
@click.option(
    "--status",
    type=click.Choice(["open", "closed", "all"]),
    default="open",
    show_default=True,
    help="`closed` includes those merged.",
)
@click.option("--owner", metavar="NAME", type=utf8_text, help="Only those that this owner opened.")
@limit_option(50)
@json_option
@connection_options
def list_change_lists(
    status: Literal["open", "closed", "all"], owner: str | None, limit: int, as_json: bool
) -> None:
    """List change lists, newest first."""
    from monotrunk.client.reviews.printing import print_change_lists

    with _connected() as api:
        every = api.change_lists({"status": status, "author": owner, "asc": False})
        found = [each for _, each in zip(range(limit), every, strict=False)]
    if as_json:
        click.echo(json.dumps(found, indent=2))
    else:
        print_change_lists(found)


@review.command()
@link_argument
@click.option("--diff", "with_diff", is_flag=True, help="Print the patches too.")
@json_option
@connection_options
def show(link: str, with_diff: bool, as_json: bool) -> None:
    """Show a change list: what it lacks to merge, its files and its comments."""
    from monotrunk.client.reviews.printing import print_change_list
    from monotrunk.client.terminal import raw_output

    with _connected() as api:
        detail, files, comments = api.detail(link), api.files(link), list(api.comments(link))
        diffs = api.diffs(link) if with_diff else iter(())
        if as_json:
            more = {"files": files, "comments": comments} | (
                {"diffs": [*diffs]} if with_diff else {}
            )
            click.echo(json.dumps({**detail, **more}, indent=2))
        else:
            print_change_list(detail, files, comments)
            write = raw_output()
            for each in diffs:
                write(f"\n{each['data']}".encode())
        _head_of(api, link, detail["head"])  # Or the files may be another head's.


@review.command(name="open")
@click.argument("path", type=utf8_text)
@click.argument("branch", type=utf8_text)
@click.option(
    "--title",
    metavar="TEXT",
    default="",
    type=utf8_text,
    help="One line.  [default: the head's subject]",
)
@click.option("--description", metavar="TEXT", default="", type=utf8_text, help="What and why.")
@connection_options
def open_change_list(path: str, branch: str, title: str, description: str) -> None:
    """Open a change list, and print its link.

    BRANCH has already been pushed to the directory PATH.
    """
    path = "/" + path.removeprefix("/")  # As every --path takes it.
    with _connected() as api:
        click.echo(
            api.open({"path": path, "branch": branch, "title": title, "description": description})
        )


@review.command()
@link_argument
@click.argument("text", type=utf8_text)
@click.option("--on", "place", metavar="FILE[:LINE]", type=utf8_text, help="As `show` names it.")
@connection_options
def comment(link: str, text: str, place: str | None) -> None:
    """Comment on a change list, or on one of its files or lines."""
    request: CommentRequest = {"body": text, "path": place}
    if found := PLACE.fullmatch(place or ""):
        request |= {"path": found[1], "line": int(found[2])}
    with _connected() as api:
        api.comment(link, request)
    click.echo(f"Commented on {link}.")


@review.command()
@link_argument
@head_option
@connection_options
def approve(link: str, head: str | None) -> None:
    """Approve the head of a change list. A new head voids that."""
    with _connected() as api:
        approved = _head_of(api, link, head)
        api.approve(link, approved)
    click.echo(f"Approved {link} at {approved}.")


@review.command()
@link_argument
@head_option
@click.option(
    "--strategy",
    type=click.Choice(["squash", "merge"]),
    default="squash",
    show_default=True,
    help="Land one commit, or keep them all.",
)
@click.option(
    "--message", "-m", metavar="TEXT", type=utf8_text, help="In place of the title and description."
)
@connection_options
def merge(link: str, head: str | None, strategy: "MergeStrategy", message: str | None) -> None:
    """Merge a change list into main."""
    with _connected() as api:
        expected = _head_of(api, link, head) if head else None
        api.merge(link, {"expected_head": expected, "strategy": strategy, "message": message})
        click.echo(f"Merged {link} as {api.detail(link)['merge_commit']}.")


@review.command()
@link_argument
@connection_options
def close(link: str) -> None:
    """Close a change list without merging it. Its branch stays."""
    with _connected() as api:
        api.close_change_list(link)
    click.echo(f"Closed {link}.")


@review.command()
@link_argument
@connection_options
def reopen(link: str) -> None:
    """Open a closed change list again."""
    with _connected() as api:
        api.reopen(link)
    click.echo(f"Reopened {link}.")


def _head_of(api: "ReviewApi", link: str, expected: str | None) -> str:
    head = api.detail(link)["head"]
    if not head.startswith(expected or ""):
        raise UserError(f"{link} is now at {head}; read what changed first.")
    return head


def _connected() -> AbstractContextManager["ReviewApi"]:
    from monotrunk.client.reviews.api import ReviewApi

    return connected(ReviewApi)

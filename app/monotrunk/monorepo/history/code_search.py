"""Finding lines in the files at or below a path."""

import base64
import codecs
from typing import NamedTuple, Self

from monotrunk.auth.caller import Caller
from monotrunk.git.grep import BadRegex, FileLine, Hit, Pattern, grep
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request
from monotrunk.monorepo.history.revisions import locate
from monotrunk.monorepo.history.selection import Selection, select
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_name
from monotrunk_models.files import CodeMatch, CodeMatchPage

_SECONDS = 20
_START = FileLine(b"", 0)


class SearchCursor(NamedTuple):
    commit: str  # Empty if the caller may not read all of it, and so could not name it again.
    last: FileLine

    @classmethod
    def parse(cls, text: str) -> Self:
        """Of the form that the contract allows."""
        commit, line, path = text.split(".")
        return cls(commit, FileLine(base64.urlsafe_b64decode(path + "=="), int(line)))

    def __str__(self) -> str:
        path = base64.urlsafe_b64encode(self.last.path).decode().rstrip("=")
        return f"{self.commit}.{self.last.line}.{path}"


async def search_code(
    monorepo: Monorepo,
    caller: Caller,
    path: str,
    rev: str,
    pattern: Pattern,
    limit: int,
    cursor: SearchCursor | None = None,
) -> CodeMatchPage:
    located = await locate(monorepo, caller, path, rev)
    if cursor and cursor.commit not in ("", located.commit):
        located = await locate(monorepo, caller, path, cursor.commit)
    pattern = pattern._replace(glob=_from_the_top(pattern.glob))
    whole = await select(located)
    rest = await whole.starting_at(cursor.last.path) if cursor else whole
    async with rest.workspace() as workspace:
        try:
            after = cursor.last if cursor else _START
            found, is_cut = await grep(
                workspace, rest.tree.oid, pattern, after, limit + 1, _SECONDS
            )
        except BadRegex as fault:
            raise bad_request(f"q is not a usable regular expression: {fault}") from None
    page = found[:limit]
    goes_on = page and (is_cut or len(found) > limit)
    commit = located.commit if located.is_whole else ""
    return {
        "items": [await _item(whole, each) for each in page],
        "next_cursor": str(SearchCursor(commit, page[-1].position)) if goes_on else None,
        "truncated": is_cut,
    }


def _from_the_top(glob: str) -> str:
    """As in a .gitignore, one without a slash matches a name at any depth."""
    if ".." in glob.split("/"):
        raise bad_request("glob must not contain a '..' segment")
    return glob.lstrip("/") if "/" in glob or not glob else f"**/{glob}"


async def _item(selection: Selection, match: Hit) -> CodeMatch:
    path, line = match.position
    text = match.text.removeprefix(codecs.BOM_UTF8) if line == 1 else match.text
    return {
        "path": paths.join(selection.directory, await _spelled(selection, path)),
        "line": line,
        # Not final for a part, whose last character may have been cut in two.
        "text": codecs.utf_8_decode(text, "replace", not match.is_part)[0],
        "text_truncated": match.is_part,
    }


async def _spelled(selection: Selection, path: bytes) -> str:
    """As listings spell it, which for a name that is not UTF-8 depends on its neighbours."""
    try:
        return path.decode()
    except UnicodeDecodeError:
        tree, names = selection.tree, []
    for name in path.split(b"/"):
        names.append(spelled_name(name, tree))
        if (entry := tree.get(name)) and entry.is_directory:
            tree = await selection.located.objects.tree(entry.oid)
    return "/".join(names)

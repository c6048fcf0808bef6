"""Repo paths and file paths.

Whole-component matching is done on *prefixes*: a path with one slash at each end. `/team/app/`
starts `/team/app/lib/` and not `/team/apple/`, in Python and in a database index alike.
"""

import re
from collections.abc import Iterable

from monotrunk.web.refusals import BadRequest

_MAX_REPO_BYTES = 1024
_MAX_FILE_BYTES = 2048
_BAD_REPO = re.compile(r"[\x00-\x1f\x7f-\x9f\\]|^[A-Za-z]?:|(^|/)\.\.(/|\Z)")
_BAD_FILE = re.compile(r"\x00|^([A-Za-z]:)?[/\\]|(^|[/\\])\.\.([/\\]|\Z)")


def parse_repo_id(text: str) -> str:
    text = text.strip()
    repo_id = "/" + "/".join(_components(text))
    only_dots = repo_id == "/" and "." in text
    if not text or only_dots or _BAD_REPO.search(text):
        raise BadRequest("invalid repo path")
    if len(repo_id.encode()) > _MAX_REPO_BYTES:
        raise BadRequest(f"repo path exceeds {_MAX_REPO_BYTES} bytes")
    return repo_id


def check_file_path(path: str) -> None:
    if not path or _BAD_FILE.search(path):
        raise BadRequest("invalid file_op path")
    if len(path.encode()) > _MAX_FILE_BYTES:
        raise BadRequest(f"file_op path exceeds {_MAX_FILE_BYTES} bytes")


def as_prefix(path: str) -> str:
    return "/" + "".join(f"{component}/" for component in _components(path))


def narrow(prefixes: Iterable[str], within: str) -> list[str]:
    """Prefixes for what lies both under one of `prefixes` and under `within`."""
    return [
        max(prefix, within, key=len)
        for prefix in prefixes
        if prefix.startswith(within) or within.startswith(prefix)
    ]


def _components(path: str) -> list[str]:
    return [component for component in path.split("/") if component not in ("", ".")]

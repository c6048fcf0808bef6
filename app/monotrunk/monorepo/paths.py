"""Path rules. Unless a function says otherwise, a path is canonical: `/` or `/a/b`."""

import posixpath
import re
from collections.abc import Callable, Sequence

from monotrunk.git.names import is_reserved
from monotrunk.monorepo.errors import bad_request, path_invalid, quoted
from monotrunk.monorepo.spelling import unescaped

ROOT = "/"
MAX_PATH_BYTES = 2048
MAX_NAME_BYTES = 255
MAX_DEPTH = 128

# Names in this form break no rule, and a path this short reaches no limit. Most paths are both.
_PLAIN = re.compile(r"(?:/\w[\w.-]*)+", re.ASCII)
_SHORT = MAX_NAME_BYTES

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Python's `strip()` would also take U+001C to U+001F, which Unicode does not call white space.
WHITE_SPACE = (
    " \t\n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)

HAS_NUL = "path must not contain NUL"
HAS_BACKSLASH = "path must use '/' as the separator"
HAS_CONTROL = "path must not contain control characters"
NOT_ABSOLUTE = "path must be an absolute path without '.' or '..' segments"


def names_of(path: str) -> list[str]:
    """The components of any spelling. `..` counts as an ordinary name."""
    return [name for name in path.split("/") if name not in ("", ".")]


def from_root(path: str) -> str:
    """Any spelling, read from the root."""
    return "/" + "/".join(names_of(path))


def join(parent: str, name: str) -> str:
    return f"{parent.rstrip('/')}/{name}"


def split(path: str) -> tuple[str, str]:
    parent, _, name = path.rpartition("/")
    return parent or ROOT, name


def lineage(path: str) -> list[str]:
    """The root, each directory on the way down, and the path itself."""
    found, above = [ROOT], ""
    for name in names_of(path):
        found.append(above := f"{above}/{name}")
    return found


def common(directories: Sequence[str]) -> str:
    """The deepest directory that they all lie within."""
    return directories[0] if len(directories) == 1 else posixpath.commonpath(directories)


def is_within(path: str, directory: str) -> bool:
    """Whether `path` is the directory or lies below it, by whole components."""
    return directory in (path, ROOT) or path.startswith(directory + "/")


def is_below(path: str, directory: str) -> bool:
    return path != directory and is_within(path, directory)


def relative(path: str, directory: str) -> str:
    """A path within `directory`, as seen from a tree whose root that is."""
    return from_root(path.removeprefix(directory))


def canonical_form(text: str) -> str | None:
    segments = [each for each in text.strip(WHITE_SPACE).split("/") if each]
    if not text.strip(WHITE_SPACE) or ".." in segments or set(segments) == {"."}:
        return None
    return from_root("/".join(segments))


def character_fault(text: str) -> str | None:
    if "\0" in text:
        return HAS_NUL
    if "\\" in text:
        return HAS_BACKSLASH
    return HAS_CONTROL if CONTROL.search(text) else None


def reserved_fault(text: str) -> str | None:
    """For a path whose every component would be a directory."""
    reserved = (name for name in names_of(text) if is_reserved(name, is_directory=True))
    return next(map(reserved_name, reserved), None)


def spelling_fault(text: str) -> str | None:
    canonical = canonical_form(text)
    if canonical is None:
        return NOT_ABSOLUTE
    if canonical != text:
        return f"path must be canonical (did you mean {quoted(canonical)}?)"
    return None


def extent_fault(text: str, stored: Callable[[str], bytes] = unescaped) -> str | None:
    """`stored` gives the bytes that count: by default, those of a path that a listing spelled."""
    if len(text) <= _SHORT:
        return None
    if len(stored(text)) > MAX_PATH_BYTES:
        return f"path is longer than {MAX_PATH_BYTES} bytes"
    if len(names_of(text)) > MAX_DEPTH:
        return f"path is deeper than {MAX_DEPTH} levels"
    return None


def limit_fault(text: str, stored: Callable[[str], bytes] = str.encode) -> str | None:
    """`extent_fault`, and the limit on names, which a read does not need."""
    if fault := extent_fault(text, stored):
        return fault
    if any(len(stored(name)) > MAX_NAME_BYTES for name in names_of(text)):
        return f"a name is longer than {MAX_NAME_BYTES} bytes"
    return None


def refuse(text: str, fault: str | None) -> None:
    if fault:
        raise path_invalid(text, fault)


def reserved_name(name: str) -> str:
    return f"name is reserved by Git: {quoted(name)}"


def tag_path(text: str | None) -> str:
    """The path that owns a tag, which may be spelled loosely."""
    if not text or not text.strip(WHITE_SPACE):
        return ROOT
    canonical = canonical_form(text)
    if canonical is None:
        raise path_invalid(text, character_fault(text) or NOT_ABSOLUTE)
    refuse(text, character_fault(text) or limit_fault(canonical))
    return canonical


def entry_path(parent: str, name: str) -> str:
    """Checks the two as a client sent them, and joins them."""
    if parent and not parent.startswith("/"):
        raise bad_request(f"path must be rooted: {quoted(parent)}")
    if CONTROL.search(parent):
        raise bad_request("path must not contain NUL or control characters")
    if any(each in ("", ".", "..") for each in parent.removesuffix("/").split("/")[1:]):
        raise bad_request(f"path contains an invalid component: {quoted(parent)}")
    if name in ("", ".", ".."):
        raise bad_request(f"name must be a directory name, got {quoted(name)}")
    if "/" in name or "\\" in name:
        raise bad_request(f"name must not contain a path separator: {quoted(name)}")
    if CONTROL.search(name):
        raise bad_request("name must not contain NUL or control characters")
    path = join(parent, name)
    refuse(path, limit_fault(path, unescaped))
    return path


def new_entry_path(parent: str, name: str, *, is_directory: bool) -> str:
    """Like `entry_path`, for an entry that is about to be made."""
    path = f"{parent}/{name}"
    if len(path) <= _SHORT and "/" not in name and _PLAIN.fullmatch(path):
        return path
    path = entry_path(parent, name)
    refuse(path, limit_fault(path))
    if fault := reserved_fault(parent):
        raise bad_request(fault)
    if is_reserved(name, is_directory=is_directory):
        raise bad_request(reserved_name(name))
    return path

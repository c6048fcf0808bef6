"""Names that `git fsck` treats specially, in every spelling that HFS+ or NTFS folds into them."""

import re

from dulwich.refs import Ref, check_ref_format

# A client keeps each part of a ref's name as a file name, and adds ".lock" while it writes.
MAX_REF_PART_BYTES = 250

# A clone needs the first three as directories, and has a HEAD of its own among its remote's.
_CLIENTS_OWN_REF = re.compile(r"refs/(?:heads|tags|remotes|heads/HEAD(?:/.*)?)")
_IGNORED_BY_HFS = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
# NTFS drops trailing dots and spaces, and a stream name. Git takes U+FFFE and U+FFFF for the end.
_TAIL = r"(?:[. ]*(?::.*)?|[\ufffe\uffff].*)"
_FLAGS = re.IGNORECASE | re.ASCII | re.DOTALL
_DOT_GIT = re.compile(rf"(?:\.git|git~1){_TAIL}", _FLAGS)
_ORDINARY = re.compile(r"\w[\w.-]*", re.ASCII)
# The last form is the hashed short name that NTFS falls back on.
_CHECKED_FILE = re.compile(
    r"(?:\.gitmodules|\.gitattributes|git(?:mod|att)~[1-4]"
    rf"|(?=[\w~]{{8}})(?:g|gi|gi7|gi7e|gi7eba?|gi7d|gi7d29?)?~[1-9][0-9]*){_TAIL}",
    _FLAGS,
)


def is_reserved(name: str, *, is_directory: bool) -> bool:
    """Whether no tree may hold such an entry."""
    return _matches(_DOT_GIT, name) or (is_directory and has_checked_content(name))


def has_checked_content(name: str) -> bool:
    """Whether Git reads a file of this name as `.gitmodules` or `.gitattributes`."""
    return _matches(_CHECKED_FILE, name)


def is_ref_name(name: str) -> bool:
    """As `git check-ref-format` decides, for a name under `refs/`."""
    return name.startswith("refs/") and check_ref_format(Ref(name.encode()))


def unstorable_ref_fault(name: str) -> str | None:
    """Why clients could not store a ref whose name is well-formed."""
    if any(len(part) > MAX_REF_PART_BYTES for part in name.encode().split(b"/")):
        return f"a part between slashes is longer than {MAX_REF_PART_BYTES} bytes"
    return "a clone needs that name for itself" if _CLIENTS_OWN_REF.fullmatch(name) else None


def enclosing_refs(name: str) -> list[str]:
    """The names that cannot exist beside this one: Git keeps `a/b` in a directory `a`."""
    return [name[:index] for index, character in enumerate(name) if character == "/"]


def _matches(pattern: re.Pattern[str], name: str) -> bool:
    if _ORDINARY.fullmatch(name):
        return False
    return any(map(pattern.fullmatch, _IGNORED_BY_HFS.sub("", name).split("\\")))

"""The small file that Git holds in the place of a large one."""

import re
from typing import NamedTuple

# In bytes. Git LFS takes nothing larger for a pointer, and the three lines need this many.
POINTER_SIZES = range(100, 1024)

# As lenient as the client, which ignores blank lines and the CR of a file saved on Windows.
_POINTER = re.compile(
    rb"\s*version (?:https://(?:git-lfs|hawser)\.github\.com/spec/v1|http://git-media\.io/v/2)[\r\n]+"
    rb"(?:ext-\S+ \S+[\r\n]+)*"
    rb"oid sha256:([0-9a-f]{64})[\r\n]+"
    rb"size ([0-9]{1,18})\s*"
)


class Pointer(NamedTuple):
    oid: str
    size: int


def parse_pointer(content: bytes) -> Pointer | None:
    found = _POINTER.fullmatch(content) if len(content) in POINTER_SIZES else None
    return Pointer(found[1].decode(), int(found[2])) if found else None

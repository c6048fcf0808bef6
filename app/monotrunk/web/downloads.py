"""HTTP's rules for downloads: file names, conditions and byte ranges."""

import re
from collections.abc import AsyncIterator, Mapping
from urllib.parse import quote

_NOT_PLAIN = re.compile(r"[^A-Za-z0-9._+@-]")
_NOT_IN_A_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\\/]")
_MAX_NAME_CHARACTERS = 255
_ONE_RANGE = re.compile(r"bytes=[ \t]*([0-9]{0,30})-([0-9]{0,30})[ \t]*", re.IGNORECASE)


def attachment_headers(name: str) -> dict[str, str]:
    """For content from a user, which no browser may run or show as a page of this server."""
    name = _NOT_IN_A_NAME.sub("_", name[-_MAX_NAME_CHARACTERS:])
    plain = _NOT_PLAIN.sub("_", name)
    exact = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='')}"
    return {
        "content-disposition": f'attachment; filename="{plain}"{exact}',
        "content-security-policy": "default-src 'none'; sandbox",
        "x-content-type-options": "nosniff",
        # What a path holds and who may read it both change, so a cache has to ask each time.
        "cache-control": "private, no-cache",
    }


def is_unchanged(headers: Mapping[str, str], etag: str) -> bool:
    held = (each.strip().removeprefix("W/") for each in headers.get("if-none-match", "").split(","))
    return any(each in (etag, "*") for each in held)


def wanted_range(headers: Mapping[str, str], etag: str, size: int) -> range | None:
    """Empty if it lies past the end. None, for the whole, unless one valid range was asked for."""
    asked = _ONE_RANGE.fullmatch(headers.get("range", ""))
    if not asked or headers.get("if-range", etag) != etag:
        return None
    first, last = asked.groups()
    if not first:
        return range(max(size - int(last), 0), size) if last and size else None
    if last and int(last) < int(first):
        return None
    return range(min(int(first), size), min(int(last) + 1, size) if last else size)


async def part_of(chunks: AsyncIterator[bytes], part: range) -> AsyncIterator[bytes]:
    """Holds the last piece back until the source ends, since only then has it checked itself."""
    offset, held = 0, b""
    async for chunk in chunks:
        if piece := chunk[max(part.start - offset, 0) : max(part.stop - offset, 0)]:
            yield held
            held = piece
        offset += len(chunk)
    yield held

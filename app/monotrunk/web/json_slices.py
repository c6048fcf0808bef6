"""Parses a large JSON object in slices, so that the event loop gets its turns between them.

orjson holds the interpreter for a whole call, even in a thread. RE2 lets go of it, and finds where
the items of a list end: up to a fixed depth, nested brackets are a regular language. It judges
nothing. Every byte still passes through orjson, in the same place of a list as in the whole.
"""

import uuid
from functools import cache
from typing import Any

import orjson
import re2

SLICE_BYTES = 1024 * 1024
_DEEPEST = 128
_STRING = r'"(?:[^"\\]|\\.)*"'
_UNNESTED = rf'[^"\[\]{{}}]|{_STRING}'


def loads_in_slices(body: bytes, slice_bytes: int = SLICE_BYTES) -> Any:
    """As `orjson.loads`, for a body whose bulk is the first list among its members."""
    up_to_list, _, _ = _patterns()
    if not (opening := up_to_list.match(body)):
        return orjson.loads(body)
    items: list[object] = []
    start = opening.end()
    # Stands for the items that were taken out, and shows which list they came from.
    marker = uuid.uuid4().hex
    try:
        while end := _end_of_slice(body, start, slice_bytes):
            items += orjson.loads(b"[%b0]" % body[start:end])[:-1]
            start = end
        if not items:
            return orjson.loads(body)
        document = orjson.loads(b'%b"%b",%b' % (opening[0], marker.encode(), body[start:]))
    except orjson.JSONDecodeError:
        return orjson.loads(body)  # For the fault's place in the whole.
    for member in document.values():
        if isinstance(member, list) and member[:1] == [marker]:
            member[:1] = items
    return document


def _end_of_slice(body: bytes, start: int, slice_bytes: int) -> int | None:
    """Just after a comma between two items, if there is another."""
    _, some_items, one_item = _patterns()
    match = some_items.match(body, start, start + slice_bytes) or one_item.match(body, start)
    return match.end() if match else None


@cache
def _patterns() -> list[Any]:
    """For all up to the list's bracket, for some items with their commas, and for one."""
    nested = rf"[\[{{](?:{_UNNESTED})*[\]}}]"
    for _ in range(_DEEPEST):
        nested = rf"[\[{{](?:{_UNNESTED}|{nested})*[\]}}]"
    item = rf'(?:[^"\[\]{{}},]|{_STRING}|{nested})*,'
    options = re2.Options()
    options.encoding, options.log_errors = re2.Options.Encoding.LATIN1, False
    sources = (rf"\s*\{{(?:{_UNNESTED})*\[", f"(?:{item})+", item)
    return [re2.compile(source.encode(), options) for source in sources]

"""Checks on a caller's plain values that several operations share."""

import re

from monotrunk.monorepo.errors import bad_request
from monotrunk.web.errors import BadEncoding

_UNDECODED = re.compile("[\udc80-\udcff]")


def well_encoded(field: str, text: str) -> str:
    """Refuses text that holds bytes which were not UTF-8, kept by `surrogateescape`."""
    if _UNDECODED.search(text):
        raise BadEncoding(field)
    return text


def without_nul(field: str, text: str) -> str:
    """Neither PostgreSQL nor a Git header can hold NUL."""
    if "\0" in text:
        raise bad_request(f"{field} must not contain NUL")
    return text


def page_window(page: int, per_page: int) -> tuple[int, int]:
    """Limit and offset, within what SQL takes."""
    largest = 2**63 - 1
    return min(int(per_page), largest), min(int(max(page - 1, 0) * per_page), largest)

"""Integers and times as the API spells them."""

import re
from datetime import UTC, datetime

from monotrunk.web.errors import SchemaViolation

MAX_INT = 2**63 - 1
_INTEGER = re.compile(r"([+-]?)0*([0-9]{1,19})")


def parse_int(text: str) -> int | None:
    """A signed 64-bit decimal. Stricter than `int`, which takes spaces and other scripts."""
    match = _INTEGER.fullmatch(text)
    if match and -MAX_INT - 1 <= (number := int(match[1] + match[2])) <= MAX_INT:
        return number
    return None


def parse_time(field: str, text: str | None) -> datetime | None:
    """A time that has passed the schema's RFC 3339 check."""
    if text is None:
        return None
    # `datetime` has no leap second.
    text = re.sub(r"(T..:..):60", r"\1:59", text.upper())
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise SchemaViolation(f"{field} must lie in the years 1 to 9999, in UTC") from None


def format_time(moment: datetime) -> str:
    """Takes UTC. asyncpg returns the first and last instants of the calendar without a zone."""
    return moment.isoformat().removesuffix("+00:00") + "Z"


def format_optional_time(moment: datetime | None) -> str | None:
    return None if moment is None else format_time(moment)

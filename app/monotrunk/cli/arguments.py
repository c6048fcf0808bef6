"""Kinds of argument that click lacks."""

import re
from datetime import UTC, datetime, timedelta

import click

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def utf8_text(text: str) -> str:
    """A shell passes any bytes, and a path on the server is always UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise click.BadParameter("it is not UTF-8 text.") from None
    return text


def row_id(text: str) -> int:
    if not (re.fullmatch(r"\s*\+?[0-9]{1,19}\s*", text) and 0 < int(text) < 2**63):
        raise click.BadParameter("give a number from the ID column of the list.")
    return int(text)


def time_from_now(text: str) -> datetime:
    """A span, or else a date or a time, which is local unless it has an offset."""
    if span := re.fullmatch(r"([1-9][0-9]{0,4})([smhdw])", text):
        return datetime.now(UTC) + timedelta(**{_UNITS[span[2]]: int(span[1])})
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise click.BadParameter(
            "give a span (90m, 12h, 30d, 2w), a date (2030-01-31) or a time (2030-01-31T09:00Z)."
        ) from None


def session_id(text: str) -> int | str:
    """A number is the server's id for a session, and anything else the agent's own."""
    if re.fullmatch(r"\s*[+-]?[0-9]{1,256}\s*", text):
        if not 0 < int(text) < 2**63:
            raise click.BadParameter(f"a session's number is from 1 to {2**63 - 1}.")
        return int(text)
    if not 0 < len(utf8_text(text).encode()) <= 256:
        raise click.BadParameter("give a session's number, or the agent's own id for it.")
    return text

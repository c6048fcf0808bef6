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


def time_from_now(text: str) -> datetime:
    match = re.fullmatch(r"([1-9][0-9]{0,4})([smhdw])", text)
    if match is None:
        raise click.BadParameter("give a number from 1 to 99999 and s, m, h, d or w, such as 30d.")
    return datetime.now(UTC) + timedelta(**{_UNITS[match[2]]: int(match[1])})


def session_id(text: str) -> int | str:
    """A number is the server's id for a session, and anything else the agent's own."""
    if re.fullmatch(r"\s*[+-]?[0-9]+\s*", text):
        if not 0 < int(text) < 2**63:
            raise click.BadParameter(f"a session's number is from 1 to {2**63 - 1}.")
        return int(text)
    if not 0 < len(utf8_text(text).encode()) <= 256:
        raise click.BadParameter("give a session's number, or the agent's own id for it.")
    return text

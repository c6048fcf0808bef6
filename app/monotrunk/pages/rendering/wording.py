"""Numbers, times and names as a person reads them."""

import re
from datetime import UTC, datetime

from markupsafe import Markup

_MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"
_AGENTS = {
    "claude-code": "Claude Code",
    "codex": "Codex",
    "copilot-cli": "Copilot CLI",
    "cursor": "Cursor",
    "gemini-cli": "Gemini CLI",
    "opencode": "OpenCode",
}


def agent_name(agent: str | None) -> str:
    return _AGENTS.get(agent or "", agent or "Agent")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def grouped(count: int) -> str:
    return f"{count:,}"


def compact(count: float) -> str:
    for unit in ("", "k", "M", "B"):
        if abs(count) < 999.5:
            return f"{count:.3g}{unit}"
        count /= 1000
    return f"{count:,.0f}T"


def subject(message: str) -> str:
    return message.lstrip()[:300].partition("\n")[0].strip() or "(no message)"


def body(message: str) -> str:
    """What `subject` leaves out."""
    return message.lstrip().removeprefix(subject(message)).strip("\r\n").rstrip()


def brief(text: str, most: int = 300) -> str:
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most and len(text) <= 4 * most else f"{line[:most]}\u2026"


def sentence(refusal: str) -> str:
    return f"{refusal[:1].upper()}{refusal[1:]}".removesuffix(".") + "."


def without_escapes(output: str) -> str:
    """A terminal's colours and cursor moves."""
    return re.sub(r"\x1b\[[0-9;?]{0,40}[A-Za-z]", "", output)


def moment(time: str | int) -> datetime:
    if isinstance(time, int):
        return datetime.fromtimestamp(time, UTC)
    return datetime.fromisoformat(time)


def day(time: str | int) -> str:
    return _day_of(moment(time))


def ago(time: str | int) -> Markup:
    then = moment(time)
    seconds = (datetime.now(UTC) - then).total_seconds()
    if not -60 < seconds < 30 * 86400:
        return _element(then, _day_of(then))
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return _element(then, f"{counted(int(seconds // length), unit)} ago")
    return _element(then, "just now")


def clock(time: str) -> Markup:
    then = moment(time)
    return _element(then, f"{then.hour:02}:{then.minute:02}")


def _day_of(then: datetime) -> str:
    return f"{then.day} {_MONTHS[then.month - 1]} {then.year}"


def _element(then: datetime, text: str) -> Markup:
    exact = then.isoformat(" ", "seconds")[:19]
    return Markup(f'<time datetime="{exact}Z" title="{exact} UTC">{text}</time>')

"""Shows text that came from a transcript without letting it act on the terminal."""

import codecs
import io
import re
import sys
from collections.abc import Callable
from datetime import datetime

from rich.console import Console

COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
# C0 and C1 controls but tab and newline, the overrides that reorder text, and half characters.
UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)
# Output that goes to a program is not wrapped or cut to fit.
PIPE_WIDTH = 10_000


def open_console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if isinstance(console.file, io.TextIOWrapper):
        # A transcript may be in any script, whatever the locale can encode.
        console.file.reconfigure(errors="replace")
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    return console


def raw_output() -> Callable[[bytes], object]:
    """Writes exact bytes to a file or a pipe, and their printable form to a terminal."""
    if not sys.stdout.isatty():
        return sys.stdout.buffer.write
    decoder = codecs.getincrementaldecoder("utf-8")(errors="backslashreplace")
    return lambda piece: sys.stdout.write(printable(decoder.decode(piece)))


def printable(text: str) -> str:
    text = COLOUR_CODE.sub("", text.replace("\r\n", "\n"))
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str, width: int = PIPE_WIDTH) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= width else line[: width - 1] + "…"


def local_time(time: str) -> str:
    try:
        return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M")
    except (OverflowError, ValueError):
        # The year 1 or 9999 may not exist in the local zone.
        return time


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

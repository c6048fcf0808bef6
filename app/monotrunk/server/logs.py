"""Log lines: JSON for machines, plain text on a terminal.

An exception is logged as its type and frames. Its message may quote a secret or a transcript.
"""

import asyncio
import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

import orjson

from monotrunk.errors import Unavailable, UserError

_LEVELS = {"trace": "DEBUG", "warn": "WARNING"}
_CUT_OFF = "ASGI callable returned without completing response."
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(TerminalFormatter() if sys.stderr.isatty() else JsonFormatter())
    ours = logging.getLevelNamesMapping()[_LEVELS.get(level, level.upper())]
    # Below warnings, libraries log URLs and headers.
    logging.basicConfig(handlers=[handler], level=max(ours, logging.WARNING), force=True)
    logging.getLogger("monotrunk").setLevel(ours)
    logging.captureWarnings(True)
    # No line shows these, and every request writes one. The logging HOWTO names these switches.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
    # The router cuts an answer off on purpose, and has logged the cause at its proper level.
    logging.getLogger("uvicorn.error").addFilter(lambda record: record.msg != _CUT_OFF)


def log_loop_error(_: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Replaces asyncio's handler, which writes the exception's message into the line."""
    log, error = logging.getLogger("asyncio"), context.get("exception")
    # aiohttp sends a body in a task of its own, and abandons that task if the S3 server goes away.
    # The request that it belongs to fails or retries by itself.
    if isinstance(error, ConnectionResetError):
        log.warning("a peer closed its connection", exc_info=error)
    else:
        log.error("unhandled error", exc_info=error)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **_fields(record),
        }
        if record.exc_info and record.exc_info[1]:
            line["exception"] = _describe(record.exc_info[1])
        return orjson.dumps(line, default=str, option=orjson.OPT_UTC_Z).decode()


class TerminalFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        words = [self.formatTime(record, "%H:%M:%S"), f"{record.levelname:7}", record.getMessage()]
        words += (f"{name}={value}" for name, value in _fields(record).items())
        text = " ".join(words)
        # Fields come from clients, who must not be able to send the terminal escape sequences.
        lines = [text if text.isprintable() else repr(text)[1:-1]]
        if record.exc_info and record.exc_info[1]:
            lines += _describe(record.exc_info[1])
        return "\n    ".join(lines)


def _fields(record: logging.LogRecord) -> dict[str, object]:
    return {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}


def _describe(error: BaseException, depth: int = 0) -> list[str]:
    name = f"{type(error).__module__}.{type(error).__qualname__}"
    lines = [f"{name}: {error}" if isinstance(error, Unavailable | UserError) else name]
    for frame, number in traceback.walk_tb(error.__traceback__):
        lines.append(f"  {frame.f_code.co_filename}:{number} in {frame.f_code.co_name}")
    causes = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    for cause in causes:
        if cause is not None and depth < 5:
            lines += _describe(cause, depth + 1)
    return lines

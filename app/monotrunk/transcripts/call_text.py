"""Describes a tool call for those who search for it, and what came of one that failed."""

import orjson

from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import as_list, as_record, as_text

PATHS = ("file_path", "filePath", "absolute_path", "path", "dir_path", "target_file")
PLACES = ("target_directory", "target_notebook")
OTHER_PATHS = ("notebook_path", "paths", "target_directories", "glob", "include")
MAX_ARGUMENT_BYTES = 4096


def in_full(text: str, arguments: Record) -> str:
    """`text` with the paths that it leaves out. For a tool that we do not know, its arguments."""
    steps = (as_text(as_record(each).get("content")) for each in as_list(arguments.get("todos")))
    text = text or "; ".join(filter(None, steps))
    given = (arguments.get(key) for key in (*PATHS, *PLACES, *OTHER_PATHS))
    paths = (as_text(each) for value in given for each in as_list(value) or [value])
    missing = ", ".join(path for path in dict.fromkeys(paths) if path not in ("", ".", text))
    if text and missing:
        return f"{text} in {missing}"
    if text or missing or not arguments:
        return text or missing
    try:
        return orjson.dumps(arguments)[:MAX_ARGUMENT_BYTES].decode(errors="ignore")
    except orjson.JSONEncodeError:  # It reads deeper nesting than it writes.
        return ""


def with_output(reason: str, output: str) -> str:
    """A failure's first line says how the call ended; the rest is what it printed."""
    return output if output.startswith(reason) else f"{reason}\n{output}".rstrip()

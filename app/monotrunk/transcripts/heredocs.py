"""Finds the here-documents of a shell script, without running or expanding anything."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

TOKEN = re.compile(
    r"""(?:[ \t]|\\\n)*+(?:\#[^\n]*+
    |(?P<operator>\n|&&|\|\||<<<|<<-?|[0-9&]?>[>&|]?|[;&|()<])
    |(?P<word>(?:[^\s;&|<>()'"\\]++|\\.|'[^']*+'|"(?:[^"\\]++|\\.)*+")++))""",
    re.VERBOSE | re.DOTALL,
)
QUOTING = re.compile(r"""'([^']*)'|"([^"]*)"|\\(.)""", re.DOTALL)
BODY_ESCAPE = re.compile(r"\\(?:\n|([$`\\]))")
EXPANDED = re.compile(r"[$`*?]|\A~|\A-\Z")
ABSOLUTE = re.compile(r"/|[A-Za-z]:[\\/]")
PREFIXES = {"sudo", "then", "do", "else", "{", "command"}
WRITES = {">": False, ">|": False, "1>": False, "&>": False, ">>": True, "1>>": True}
OPENERS = ("<<", "<<-")
MAX_DIRECTORY_LENGTH = 4096


@dataclass(slots=True)
class Heredoc:
    program: str
    directory: str | None
    """Where `cd` had led, from the script's own directory. None if only running it could tell."""
    files: list[tuple[str, bool]]
    """The paths that receive the body unchanged, and whether it is appended."""
    body: str = ""


@dataclass(slots=True)
class _Command:
    directory: str | None
    words: list[str] = field(default_factory=list)
    redirections: list[tuple[str, str]] = field(default_factory=list)
    piped: bool = False

    @property
    def has_heredoc(self) -> bool:
        return any(operator in OPENERS for operator, _ in self.redirections)

    def files(self) -> list[tuple[str, bool]]:
        program, *arguments = self.words or [""]
        files = [(_unquoted(word), WRITES[op]) for op, word in self.redirections if op in WRITES]
        if program == "tee":
            appends = "-a" in arguments or "--append" in arguments
            files += [(word, appends) for word in arguments if not word.startswith("-")]
        elif program != "cat" or arguments not in ([], ["-"]):
            return []
        return [
            (path, appends)
            for name, appends in files
            if (path := located(self.directory, name)) and not path.startswith("/dev/")
        ]


def located(directory: str | None, path: str) -> str | None:
    """`path` as seen from the script's own directory, if the text alone tells."""
    if not path or EXPANDED.search(path):
        return None
    if ABSOLUTE.match(path):
        return path
    if directory is None or len(directory) > MAX_DIRECTORY_LENGTH:
        return None
    return posixpath.join(directory, path)


def within(directory: str, workdir: str) -> str:
    """Where a tool call ran. No shell expands its `workdir`, which may be relative or empty."""
    if not workdir:
        return directory
    is_absolute = ABSOLUTE.match(workdir) or workdir.startswith("\\")
    return workdir if is_absolute else posixpath.join(directory, workdir)


def heredocs(script: str) -> Iterator[Heredoc]:
    if "<<" not in script:
        return
    script = script.replace("\r\n", "\n")
    position, operator = 0, ""
    subshells: list[str | None] = []
    line = [_Command("")]
    while token := TOKEN.match(script, position):
        position, command = token.end(), line[-1]
        if word := token["word"]:
            if operator:
                command.redirections.append((operator, word))
            elif command.words or word not in PREFIXES:
                command.words.append(_unquoted(word))
            operator = ""
        elif not (symbol := token["operator"]):
            continue
        elif "<" in symbol or ">" in symbol:
            operator = symbol
        else:
            command.piped = symbol == "|"
            # A line can hold any number of commands, and few of them matter.
            if not any(each.has_heredoc for each in line[-2:]):
                line.pop()
            line.append(_Command(_directory_after(command, symbol, subshells)))
            if symbol == "\n":
                found, position = _read_bodies(script, position, line)
                yield from found
                line = line[-1:]


def _directory_after(command: _Command, symbol: str, subshells: list[str | None]) -> str | None:
    if symbol == "(":
        subshells.append(command.directory)
    elif symbol == ")" and subshells:
        return subshells.pop()
    elif command.words[:1] in (["cd"], ["pushd"], ["popd"]):
        return located(command.directory, command.words[-1]) if command.words[1:] else None
    return command.directory


def _read_bodies(script: str, position: int, line: list[_Command]) -> tuple[list[Heredoc], int]:
    found = []
    for command, following in pairwise(line):
        body = None
        for operator, delimiter in command.redirections:
            if operator in OPENERS:
                body, position = _read_body(script, position, delimiter, operator == "<<-")
        if body is not None:
            files = command.files()
            if command.piped and command.words == ["cat"]:
                files += following.files()
            found.append(Heredoc("".join(command.words[:1]), command.directory, files, body))
    return found, position


def _read_body(script: str, position: int, delimiter: str, strips_tabs: bool) -> tuple[str, int]:
    lines, last = [], _unquoted(delimiter)
    while position < len(script):
        end = script.find("\n", position)
        end = len(script) if end < 0 else end
        line, position = script[position:end], end + 1
        line = line.lstrip("\t") if strips_tabs else line
        if line == last:
            break
        lines.append(f"{line}\n")
    body = "".join(lines)
    return BODY_ESCAPE.sub(r"\1", body) if last == delimiter else body, position


def _unquoted(word: str) -> str:
    return QUOTING.sub(r"\1\2\3", word)

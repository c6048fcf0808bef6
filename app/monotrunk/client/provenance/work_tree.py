"""What Git knows, on this machine, of a file's lines and of the commits behind them."""

import codecs
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from monotrunk.client.clones import REPOSITORY_VARIABLES
from monotrunk.client.terminal import one_line
from monotrunk.errors import UserError

GIT_SECONDS = 120
BLAME_ENTRY = re.compile(rb"^([0-9a-f]{40}) (\d+) (\d+) (\d+)\n(?:.*\n)*?filename (.*)\n", re.M)
# With -w, a line that was only saved with other line endings or indented is still the same line.
BLAME = ("blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file")
NO_COMMIT = "0" * 40


class Ancestor(NamedTuple):
    """Where a line of the file on disk stands in a commit."""

    commit: str
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class WorkTree:
    root: Path

    @classmethod
    def holding(cls, directory: Path) -> "WorkTree | None":
        found = cls(directory)._run("rev-parse", "--show-toplevel")
        if found.returncode == 0:
            return cls(Path(os.fsdecode(found.stdout.removesuffix(b"\n"))))
        if b"not a git repository" in found.stderr:
            return None
        raise _failure(found)

    def commit_named(self, name: str) -> str | None:
        # In two steps, since a suffix would become part of a name such as `:/text`.
        for suffix in ("", "^{commit}"):
            found = self._run("rev-parse", "--verify", "-q", "--end-of-options", name + suffix)
            name = found.stdout.decode(errors="replace").strip()
            if not re.fullmatch(r"[0-9a-f]{40}", name):
                return None
        return name

    def first_parents(self) -> list[str]:
        """From HEAD back. A clone of an empty directory has none."""
        listed = self._output("rev-list", "--first-parent", "--ignore-missing", "HEAD", "--")
        return listed.decode().split()

    def is_in_history(self, commit: str) -> bool:
        asked = self._run("merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD")
        return asked.returncode == 0

    def tracks(self, path: str) -> bool:
        listed = self._output("ls-files", "--with-tree=HEAD", "--", path)
        return bool(listed)

    def ancestors(self, path: str, lines: range, base: str | None) -> dict[int, Ancestor]:
        """Follows lines back to `base`, or to the later commit that added them. Those that are
        not committed are left out."""
        bounds = [f"^{base}"] if base else []
        found = self._blame(["-L", f"{lines[0]},{lines[-1]}", *bounds, "--", path])
        if 1 in lines and 1 not in found:
            # An editor may have added or dropped a byte order mark, which to Git is a change.
            content = (self.root / path).read_bytes()
            bare = content.removeprefix(codecs.BOM_UTF8)
            other = codecs.BOM_UTF8 + bare if bare == content else bare
            found |= self._blame(["-L", "1,1", "--contents", "-", *bounds, "--", path], other)
        return found

    def _blame(self, arguments: Sequence[str], content: bytes = b"") -> dict[int, Ancestor]:
        found: dict[int, Ancestor] = {}
        for entry in BLAME_ENTRY.finditer(self._output(*BLAME, *arguments, content=content)):
            commit, path = entry[1].decode(), _unquoted(entry[5])
            then, now, count = map(int, entry.group(2, 3, 4))
            if commit != NO_COMMIT:
                found |= {now + at: Ancestor(commit, path, then + at) for at in range(count)}
        return found

    def _output(self, *arguments: str, content: bytes = b"") -> bytes:
        done = self._run(*arguments, content=content)
        if done.returncode:
            raise _failure(done)
        return done.stdout

    def _run(self, *arguments: str, content: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        environment = {k: v for k, v in os.environ.items() if k not in REPOSITORY_VARIABLES}
        try:
            return subprocess.run(
                ["git", "-C", str(self.root), "--literal-pathspecs", *arguments],
                input=content,
                capture_output=True,
                env=environment | {"LC_ALL": "C"},
                timeout=GIT_SECONDS,
                check=False,
            )
        except FileNotFoundError:
            raise UserError("git is not installed; install it to ask about a clone.") from None
        except subprocess.TimeoutExpired:
            raise UserError(f"git {arguments[0]} did not finish in {GIT_SECONDS} s.") from None


def _failure(done: subprocess.CompletedProcess[bytes]) -> UserError:
    message = one_line(os.fsdecode(done.stderr)).removeprefix("fatal: ").rstrip(".")
    return UserError(f"Git failed: {message or 'it gave no reason'}.")


def _unquoted(name: bytes) -> str:
    """Git writes an unusual name as a C string."""
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(name)

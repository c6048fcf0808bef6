"""The tokens that `monotrunk login` keeps: one file for each server, named after its URL.

Git's credential helper imports this on every fetch, so it stays clear of the HTTP client.
"""

import os
import tempfile
from pathlib import Path
from urllib.parse import quote, unquote

from platformdirs import user_config_path

from monotrunk.errors import UserError


def servers() -> list[str]:
    """Longest first, so that a server under a sub-path comes before one at that host's root."""
    names = (unquote(file.name) for file in _directory().glob("http*"))
    return sorted(names, key=lambda name: (-len(name), name))


def file_of(server: str) -> Path:
    return _directory() / quote(server, safe="")


def keep(server: str, token: str) -> None:
    _replace(file_of(server), f"{token}\n")


def keep_ssh_addresses(server: str, addresses: list[str]) -> None:
    _replace(_ssh_file_of(server), "".join(f"{each}\n" for each in addresses))


def ssh_addresses(server: str) -> list[str]:
    """Where its user said that the server takes SSH. A host may run other SSH servers too."""
    try:
        return _ssh_file_of(server).read_text(encoding="utf-8-sig", errors="replace").split()
    except OSError:
        return []


def _replace(target: Path, text: str) -> None:
    directory = _directory()
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The draft is private from its first byte, and replaces the earlier token in one step.
    descriptor, draft = tempfile.mkstemp(prefix=".", dir=directory)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)


def forget(server: str) -> bool:
    """Whether there was a login."""
    _ssh_file_of(server).unlink(missing_ok=True)
    try:
        file_of(server).unlink()
    except FileNotFoundError:
        return False
    return True


def read_token(path: Path) -> str:
    try:
        return checked_token(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"Cannot read the token file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"The token file {path} is not UTF-8 text; save it as UTF-8.") from None


def checked_token(text: str) -> str:
    token = text.strip()
    if not token or not token.isprintable():
        raise UserError("The token must be one line of text, and not blank.")
    return token


def _ssh_file_of(server: str) -> Path:
    return _directory() / f"ssh-{quote(server, safe='')}"


def _directory() -> Path:
    return user_config_path("monotrunk") / "logins"

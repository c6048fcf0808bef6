"""Adds an agent's hooks to its settings file, removes them, and says which are there."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_state_path

from monotrunk.client.hooks.agents import Agent
from monotrunk.client.hooks.settings import HOOK_MODULE
from monotrunk.client.hooks.state import FAILED, NEW, State, read_note, write_note
from monotrunk.errors import UserError

# In the note of what was there before us, beside the keys.
THE_FILE = "the file"


def users_state() -> State:
    return State(user_state_path("monotrunk").absolute() / "hooks")


def install(agent: Agent, state: State, sync_options: Sequence[str]) -> bool:
    """Whether anything changed."""
    # -P, or a module in the agent's working directory could stand in for one of ours.
    command = [sys.executable, "-P", "-m", HOOK_MODULE, str(state.folder), agent.name]
    with _naming_faults(agent):
        text = _read(agent.file)
        is_first = not agent.form.commands(text)
        wanted = agent.form.added(text, [*command, *sync_options])
        if is_first:
            found = agent.form.existing(text) + ([THE_FILE] if agent.file.exists() else [])
            write_note(_note_of(agent, state), found)
        if wanted != text:
            _write(agent.file, wanted)
    return wanted != text


def uninstall(agent: Agent, state: State) -> bool:
    """Whether there was a hook."""
    for file, request in state.waiting(NEW, FAILED):
        if request.agent == agent.name:
            file.unlink(missing_ok=True)
    with _naming_faults(agent):
        text = _read(agent.file)
        if not agent.form.commands(text):
            return False
        found = read_note(_note_of(agent, state))
        keep = found if isinstance(found, list) else [THE_FILE, "version"]
        rest = agent.form.removed(text, keep)
        if not rest or (rest.strip() == "{}" and THE_FILE not in keep):
            agent.file.resolve().unlink()
        else:
            _write(agent.file, rest)
        _note_of(agent, state).unlink(missing_ok=True)
    return True


def describe(agent: Agent) -> str:
    with _naming_faults(agent):
        text = _read(agent.file)
        commands = agent.form.commands(text)
        if not commands:
            return "not installed" if agent.is_present else "not on this machine"
        again = "run `monotrunk capture install` again"
        if not agent.form.is_complete(text):
            return f"partly installed in {agent.file}; {again}"
    if gone := [program for program, *_ in commands if not shutil.which(program)]:
        return f"broken, as {gone[0]} is gone; {again}"
    exact = any("--no-redact" in command for command in commands)
    return f"installed in {agent.file}, {'without' if exact else 'with'} redaction"


def _note_of(agent: Agent, state: State) -> Path:
    return state.folder / f"before-{agent.name}.json"


@contextmanager
def _naming_faults(agent: Agent) -> Iterator[None]:
    untouched = f"{agent.file} is left as it is."
    try:
        yield
    except UnicodeDecodeError:
        raise UserError(f"{untouched} It is not UTF-8 text; save it as UTF-8.") from None
    except ValueError as error:
        raise UserError(f"{untouched} {error}.") from None
    except OSError as error:
        where = f" ({error.filename})" if error.filename not in (None, str(agent.file)) else ""
        raise UserError(f"{untouched} {error.strerror}{where}.") from None


def _read(file: Path) -> str:
    if file.exists() and not file.is_file():
        raise ValueError("It is not a regular file")
    try:
        return file.read_bytes().decode()
    except FileNotFoundError:
        return ""


def _write(file: Path, text: str) -> None:
    """In one step, since a running agent watches its settings. Links, mode and owner stay."""
    target, content = file.resolve(), text.encode()
    before = target.stat() if target.exists() else None
    if before and not (before.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise ValueError("It is read-only")
    if before and before.st_nlink > 1:
        target.write_bytes(content)  # Replacing it would part it from its other names.
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(prefix=".", dir=target.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(descriptor)
        if before:
            if sys.platform != "win32":
                os.chown(draft, before.st_uid, before.st_gid)
            shutil.copystat(target, draft)
            os.utime(draft)
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)

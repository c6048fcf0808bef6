"""The detached process that works off a queue of hooks' requests with `capture sync`.

Every hook starts one, and all but the first leave at once.
"""

import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from monotrunk.client.hooks.state import FAILED, NEW, Queue, Request, State

# Long enough for hooks that fire together to be seen together.
PAUSE_SECONDS = 1
# Agents write their last lines after the hook has returned.
LATE_LINES_SECONDS = 15
SYNC_SECONDS = 3600
GIVE_UP_SECONDS = 30 * 86_400

Stamps = set[tuple[Path, object]]


@dataclass
class Watch:
    files: list[Path] = field(default_factory=list)
    until: float = 0
    tried: Stamps | None = None
    succeeded: bool = False


class Uploader:
    def __init__(self, state: State, queue: Queue) -> None:
        self._state = state
        self._queue = queue
        self._watches: dict[Request, Watch] = defaultdict(Watch)

    def run(self) -> None:
        may_catch_up = False
        while True:
            time.sleep(PAUSE_SECONDS)
            may_catch_up |= self._take(NEW, LATE_LINES_SECONDS)
            if not self._watches:
                return
            # What failed before is worth another try only once something has got through.
            successes = [self._attend(*each) for each in list(self._watches.items())]
            if may_catch_up and any(successes):
                may_catch_up = False
                self._take(FAILED, 0)
                for watch in self._watches.values():
                    if not watch.succeeded:
                        watch.tried = None

    def _take(self, suffix: str, seconds: float) -> bool:
        """Whether there was a request that is not watched yet."""
        took = False
        for file, request in self._queue.requests(suffix):
            watch = self._watches[request]
            if file not in watch.files:
                took = True
                watch.files.append(file)
                watch.until = max(watch.until, time.monotonic() + seconds)
                if not watch.succeeded:
                    watch.tried = None
        return took

    def _attend(self, request: Request, watch: Watch) -> bool:
        """Uploads if anything has changed. True if the last try succeeded."""
        is_last_look = time.monotonic() >= watch.until
        if not any(file.exists() for file in watch.files):  # `uninstall` has withdrawn it.
            del self._watches[request]
            return False
        try:
            sources = _sources(request)
            if (stamp := _stamp(sources)) != watch.tried:
                watch.tried = stamp
                watch.succeeded = not sources or self._sync(request, sources)
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            watch.succeeded = False
            self._state.record("error", request.agent, f"The upload could not run: {error}")
        if is_last_look:
            del self._watches[request]
            _settle(watch)
        return watch.succeeded

    def _sync(self, request: Request, sources: list[Path]) -> bool:
        command = [sys.executable, "-P", "-m", "monotrunk", "capture", "sync"]
        start = Path(request.directory).absolute()
        plain = {"PYTHONIOENCODING": "utf-8", "TTY_COMPATIBLE": "0", "FORCE_COLOR": ""}
        finished = subprocess.run(
            [*command, *request.sync_options, "--", *sources],
            # The clone tells the server and the token. A removed worktree often lay inside it.
            cwd=next(folder for folder in (start, *start.parents) if folder.is_dir()),
            env=os.environ | plain,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=SYNC_SECONDS,
        )
        for line in reversed(finished.stdout.splitlines()):
            if line.startswith("synced"):
                self._state.record("upload", request.agent, line.removeprefix("synced").strip())
                break
        if finished.returncode:
            lines = finished.stderr.strip().splitlines() or [f"Exit status {finished.returncode}."]
            cause = next((line for line in lines if line.startswith("failed")), lines[-1])
            cause = cause.removeprefix("failed").removeprefix("Error:").strip()
            self._state.record("error", request.agent, cause)
        return not finished.returncode


def _settle(watch: Watch) -> None:
    *others, latest = sorted(watch.files)
    with suppress(FileNotFoundError):
        if watch.succeeded or time.time() - latest.stat().st_mtime > GIVE_UP_SECONDS:
            latest.unlink()
        else:
            latest.replace(latest.with_suffix(FAILED))
    for file in others:
        file.unlink(missing_ok=True)


def _sources(request: Request) -> list[Path]:
    """The transcript with its sub-agents', or else all that the agent keeps."""
    if request.transcript is None:
        from monotrunk.client.formats import readers

        own = (reader for reader in readers() if reader.agent == request.agent)
        found = [folder for reader in own for folder in reader.default_folders()]
    elif request.agent == "gemini-cli":
        # Its sub-agents lie in folders that only the transcripts' content ties to their parent.
        found = [Path(request.transcript).parent]
    else:
        transcript = Path(request.transcript)
        folders = (transcript.with_suffix(""), transcript.parent)
        found = [transcript, *(folder / "subagents" for folder in folders)]
    return [path for path in found if path.exists()]


def _stamp(sources: list[Path]) -> Stamps:
    from monotrunk.client.transcript_files import files_under, stamp_of

    stamp: Stamps = set()
    for file in files_under(sources):
        with suppress(OSError):
            stamp.add((file, stamp_of(file)))
    return stamp


@contextmanager
def only_uploader(queue: Queue) -> Iterator[bool]:
    """Whether this process got the lock, which the system frees however the process ends."""
    with (queue.folder / "lock").open("ab") as lock:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            yield False
        else:
            yield True


def main(queue: Queue) -> None:
    state = State(queue.folder.parent)
    try:
        # Asked again without the lock, as a hook may have fired just before it was given up.
        while any(queue.requests(NEW)):
            with only_uploader(queue) as is_only:
                if not is_only:
                    return
                Uploader(state, queue).run()
    except Exception as error:
        if queue.folder.exists():
            state.record("error", "uploader", f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main(Queue(Path(sys.argv[1])))

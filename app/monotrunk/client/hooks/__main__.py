"""The hook: `python -m monotrunk.client.hooks STATE_DIR AGENT [OPTION]...`.

The agent waits for it, so it only queues a request and starts the uploader, and imports little.
Users' settings files hold this module's name and its arguments, so neither may change.
"""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from monotrunk.client.hooks.state import Request, State

INPUT_SECONDS = 1
MAX_INPUT_BYTES = 16 << 20


def fire(state: State, agent: str, options: list[str]) -> None:
    told = _agents_input()
    roots = told.get("workspace_roots")
    first_root = roots[0] if isinstance(roots, list) and roots else None
    directory = _first_path(told.get("cwd"), first_root) or str(Path.cwd())
    names = ("agent_transcript_path", "transcript_path", "transcriptPath")
    transcript = _first_path(*map(told.get, names))
    if transcript:
        transcript = str(Path(directory, transcript))
    queue = state.queue(os.environ.get("MONOTRUNK_SERVER", ""))
    queue.add(Request(agent, transcript, directory, tuple(options)))

    detached = 0
    if sys.platform == "win32":
        detached = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    # It keeps nothing of the agent's: not its pipes, its process group or its worktree.
    subprocess.Popen(
        [sys.executable, "-P", "-m", "monotrunk.client.hooks.uploader", queue.folder],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=state.folder.anchor,
        start_new_session=True,
        creationflags=detached,
    )


def _agents_input() -> dict[str, object]:
    """Empty if it cannot be understood, and then all the agent's sessions are looked at."""
    received = bytearray()

    def read() -> None:
        with suppress(OSError):
            while len(received) < MAX_INPUT_BYTES and (piece := os.read(0, 1 << 16)):
                received.extend(piece)

    # An agent may leave its end open, and Windows cannot wait on a pipe with a time limit.
    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    reader.join(INPUT_SECONDS)
    try:
        told = json.loads(bytes(received))
    except (ValueError, RecursionError):
        return {}
    return told if isinstance(told, dict) else {}


def _first_path(*candidates: object) -> str | None:
    paths = (each for each in candidates if isinstance(each, str) and each and "\0" not in each)
    return next((str(Path(path).expanduser()) for path in paths), None)


def main() -> None:
    folder, agent, *options = sys.argv[1:]
    state = State(Path(folder))
    try:
        fire(state, agent, options)
    except Exception as error:
        state.record("error", agent, f"The hook could not start an upload: {error}")


if __name__ == "__main__":
    try:
        main()
    finally:
        # Agents take other statuses, and any output, for instructions or for failure.
        os._exit(0)

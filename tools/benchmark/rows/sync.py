"""`monotrunk capture sync` with redaction, as a user runs it."""

import hashlib
import os
import random
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

import orjson

import monotrunk
from tests.support import INGEST_TOKEN, Server
from tests.support.environment import clean_environment
from tests.support.server import MONOTRUNK
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.results import Result, require

TRANSCRIPT_BYTES = 500_000_000
SECRET = b"gh" + b"p_" + b"Zq7" * 12
# A child's peak memory starts at its parent's, so a small process stands between.
WEIGH = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def sync(bench: Bench) -> Iterator[Result]:
    """A first sync of a 500 MB transcript with redaction, and then of one more line."""
    return measure(bench, TRANSCRIPT_BYTES)


def measure(bench: Bench, size: int) -> Iterator[Result]:
    home, session = bench.lab.new_directory(), str(uuid.uuid4())
    path = home / "session.jsonl"
    with path.open("wb") as file:
        file.writelines(_lines(session, size))
    megabytes = path.stat().st_size / 1e6

    with bench.monotrunk() as server:
        with bench.profiled(server, "sync"):
            seconds, output = _sync(server, path, sys.executable, "-c", WEIGH)
        peak = int(output.split()[-1]) * 1024 / 1e6

        def one_more_line() -> float:
            with path.open("ab") as file:
                file.write(_line(session, "user", "One more thing"))
            seconds, output = _sync(server, path)
            require("1 event," in output, "the line was not sent by itself")
            return seconds * 1000

        (later,) = bench.medians(one_more_line)
        _check_stored(server, path)
    path.unlink()
    work = f"First sync of {megabytes:.0f} MB with redaction"
    yield Result(work, "MB/s", megabytes / seconds, "The target", 15, at_least=1)
    yield Result(f"{work}: the client's memory", "MB", peak, "The budget", 200, at_most=1)
    yield Result(f"One more line on {megabytes:.0f} MB", "ms", later, "The target", 1000, at_most=1)


def _sync(server: Server, path: Path, *wrapper: str) -> tuple[float, str]:
    command = [*wrapper, *MONOTRUNK, "capture", "sync", "--redact", "--repo", REPO, str(path)]
    environment = clean_environment(path.parent) | {
        "MONOTRUNK_SERVER": server.url,
        "MONOTRUNK_INGEST_TOKEN": INGEST_TOKEN,
    }
    start = time.perf_counter()
    done = subprocess.run(command, env=environment, cwd=path.parent, capture_output=True, text=True)
    require(done.returncode == os.EX_OK, done.stderr)
    return time.perf_counter() - start, done.stdout


def _check_stored(server: Server, path: Path) -> None:
    expected, stored = hashlib.sha256(), hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            expected.update(line.replace(SECRET, b"*" * len(SECRET)))
    client = server.client(INGEST_TOKEN, "/api/v1/agent-capture")
    (session,) = client.get("/sessions").json()["items"]
    with client.stream("GET", f"/sessions/{session['capture_id']}/transcript") as response:
        for piece in response.iter_bytes():
            stored.update(piece)
    require(stored.digest() == expected.digest(), "the stored transcript is not the masked file")


def _lines(session: str, size: int) -> Iterator[bytes]:
    """Reads of this project's own source, 4 KB to a line on average, and three very long lines."""
    chance, written, long_lines = random.Random(1), 0, 0
    files = sorted((Path(monotrunk.__file__).parent / "monorepo").rglob("*.py"))
    source = "".join(file.read_text() for file in files)
    while written < size:
        start, call = chance.randrange(len(source) // 2), f"toolu_{written}"
        text = source[start : start + chance.randrange(14_000)]
        if written > (long_lines + 1) * size // 4:
            long_lines += 1
            text = (source * (size // len(source) // 30 + 1))[: size * 3 // 100]
        if chance.random() < 0.01 or not written:
            text += f"\n{SECRET.decode()}\n"
        read = {"name": "Read", "input": {"file_path": f"/work/{start % 500}.py"}}
        result = {"type": "tool_result", "tool_use_id": call, "content": text}
        turn = _line(session, "assistant", [{"type": "tool_use", "id": call, **read}])
        turn += _line(session, "user", [result])
        written += len(turn)
        yield turn


def _line(session: str, kind: str, content: object) -> bytes:
    message = {"id": uuid.uuid4().hex, "content": content, "usage": {"input_tokens": 1000}}
    record = {"type": kind, "sessionId": session, "uuid": str(uuid.uuid4()), "cwd": "/work"}
    return orjson.dumps({**record, "timestamp": "2026-01-02T03:04:05Z", "message": message}) + b"\n"

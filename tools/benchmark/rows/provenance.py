"""Blame with prompts, the index of sessions, and search."""

import itertools
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

import orjson

from tests.support import INGEST_TOKEN, Server, wait_until
from tests.transcripts.samples import ClaudeSession
from tools.benchmark import calls, seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Connection, Load
from tools.benchmark.results import Result, require
from tools.benchmark.rows import history

EVENTS = 1_000_000
EVENTS_PER_SESSION = 2000
SEARCHES = 100
CLONE = "/home/dev/bench"
REQUESTS = "agent_capture_index_request"


def blame(bench: Bench) -> Iterator[Result]:
    """Blame with prompts in 10,000 commits, against plain `git blame`."""
    repository = seed.new_repository(bench.scratch(), "history", history.commits())
    repository("repack", "-adfq")
    with bench.monotrunk(repository) as server:
        settle(server)
        sessions = list(_writers_of_the_long_file())
        with _only_matching(server, repository("rev-list", "main", "--", history.FILE).split()):
            _upload_each(server, iter(sessions), len(sessions))
            wait_until(lambda: not _status(server)["sessions_behind"], seconds=600)
        settle(server)
        address = f"/api/v1/provenance/blame?path={REPO}/{history.FILE}"
        ranges = server.client(INGEST_TOKEN).get(address).json()["ranges"]
        require(all(each["source"] for each in ranges), "some lines are unattributed")
        command = ["blame", "--porcelain", "main", "--", history.FILE]
        with bench.profiled(server, "prompt-blame"):
            ours, theirs = bench.medians(
                lambda: history.get_ms(server.port, INGEST_TOKEN, address),
                lambda: history.command_ms(repository, command),
            )
    work = "Blame with prompts, 1,000 lines from 200 sessions"
    yield Result(work, "ms", ours, "`git blame`", theirs, at_most=1.5)


@contextmanager
def _only_matching(server: Server, commits: list[str]) -> Iterator[None]:
    """Marks the other commits as matched, which would take minutes and find nothing."""
    server.sql("UPDATE provenance_commit SET due_at = 'infinity' WHERE oid != all($1)", commits)
    yield
    server.sql(
        "UPDATE provenance_commit SET due_at = NULL, is_diffed = TRUE WHERE due_at = 'infinity'"
    )


def _writers_of_the_long_file() -> Iterator[list[Any]]:
    before: set[str] = set()
    for number, files in enumerate(history.commits()):
        if history.FILE in files:
            lines = files[history.FILE].splitlines()
            added = [line for line in lines if line not in before]
            yield _editing(history.FILE, added, seed.EPOCH + number - 1)
            before = set(lines)


def search(bench: Bench) -> Iterator[Result]:
    """Indexing 1,000,000 events of Claude Code, and searching them."""
    with bench.monotrunk() as server:
        with _index_held(server):
            _upload_conversations(server, EVENTS)
            started = time.perf_counter()
        with bench.profiled(server, "index"):
            settle(server)
        rate = EVENTS / (time.perf_counter() - started)
        yield Result("Indexing sessions", "events/s", rate, "The target", 5000, at_least=1)
        server.sql("VACUUM ANALYZE agent_capture_passage, agent_capture_session")
        rare = [f"ticket{number * 37}" for number in range(SEARCHES)]
        pairs = [seed.text(number, 200).split()[4:6] for number in range(SEARCHES)]  # In prompts.
        for kind, queries in (
            ("a word that one event has", rare),
            ("a word that 0.5% have", [first for first, _ in pairs]),
            ("a word that 25% have", ["please"] * SEARCHES),
            ("two words that seldom meet", [" ".join(pair) for pair in pairs]),
        ):
            work = f"Search of 1,000,000 events for {kind}, 95th percentile"
            yield Result(work, "ms", _search_ms(server, queries), "The target", 100, at_most=1)


def while_indexing(bench: Bench) -> Iterator[Result]:
    """Commits and ingest with a backlog being indexed, against the same with the index held."""
    with bench.monotrunk(bench.usual_repository) as server:
        upload(server, _editing("first.txt", [seed.text(0, 60)], time.time() - 60))
        creates, batches = calls.Creates(server), calls.EventBatches(server, 4)
        with _index_held(server):
            _upload_conversations(server, 100_000)
        for work, load, clients, size in (
            ("create-entry, 16 clients", creates, 16, 1),
            ("Events in batches of 500, 4 at a time", batches, 4, calls.EVENTS_PER_BATCH),
        ):

            def rate(load: Load = load, clients: int = clients, size: int = size) -> float:
                return load.for_seconds(2 * bench.seconds, clients).rate * size

            ours, theirs = bench.medians(rate, _index_held(server)(rate))
            require(any(_status(server).values()), "the index had nothing left to do")
            peer = "With the index held still"
            yield Result(f"{work}, while indexing", "/s", ours, peer, theirs, at_least=0.8)
        creates.verify(bench)


def park_sessions(server: Server) -> None:
    """Keeps sessions from being indexed, however much is written to them."""
    server.sql(f"ALTER TABLE {REQUESTS} ALTER due_at SET DEFAULT 'infinity'")
    # A step that was under way puts its session back.
    while server.sql(f"UPDATE {REQUESTS} SET due_at = DEFAULT WHERE isfinite(due_at) RETURNING id"):
        pass


@contextmanager
def _index_held(server: Server) -> Iterator[None]:
    """Not by a lock, whose open transaction would keep dead rows and so slow the writes down."""
    server.sql("UPDATE provenance_round SET matcher_version = matcher_version + 1")
    park_sessions(server)
    yield
    server.sql(f"ALTER TABLE {REQUESTS} ALTER due_at SET DEFAULT now()")
    server.sql(f"UPDATE {REQUESTS} SET due_at = now()")
    server.sql("UPDATE provenance_round SET matcher_version = matcher_version - 1")
    time.sleep(0.4)  # Until the index is at work again.


def _status(server: Server) -> dict[str, int]:
    return dict(server.client(INGEST_TOKEN).get("/api/v1/provenance/status").json())


def settle(server: Server) -> None:
    """It asks seldom, since the index gives way to requests."""
    deadline = time.monotonic() + 1800
    while any(_status(server).values()):
        require(time.monotonic() < deadline, "the index never caught up")
        time.sleep(1)


def _edit(session: ClaudeSession, path: str, added: list[str], call_id: str) -> list[Any]:
    hunk = {"oldStart": 1, "oldLines": 0, "newStart": 1, "lines": [f"+{line}" for line in added]}
    result = {"toolUseResult": {"filePath": f"{CLONE}/{path}", "structuredPatch": [hunk]}}
    call = session.call(call_id, "Edit", file_path=f"{CLONE}/{path}", new_string="\n".join(added))
    return [call, session.answer(call_id) | result]


def _editing(path: str, added: list[str], seconds: float) -> list[Any]:
    session = ClaudeSession(CLONE, timestamp=datetime.fromtimestamp(seconds, UTC).isoformat())
    return [session.prompt(seed.text(int(seconds), 300)), *_edit(session, path, added, "edit")]


def upload(server: Server, records: list[Any]) -> None:
    _upload_each(server, iter([records]), 1)


def _upload_each(server: Server, transcripts: Iterator[list[Any]], count: int) -> None:
    async def step(connection: Connection, _: int) -> None:
        records = next(transcripts)
        name = f"{quote(REPO, safe='')}/sessions/claude-code:{records[0]['sessionId']}"
        opened = await connection.request(
            "PUT", f"{calls.CAPTURE}/repos/{name}", {"session_kind": "external_capture"}
        )
        address = f"{calls.CAPTURE}/sessions/{orjson.loads(opened)['capture_id']}/events:batch"
        for first in range(0, len(records), calls.EVENTS_PER_BATCH):
            events = [
                {"event_uid": f"0:{at}", "event_kind": "message", "payload": record}
                for at, record in enumerate(records[first : first + calls.EVENTS_PER_BATCH], first)
            ]
            await connection.request("POST", address, {"batch_id": str(first), "events": events})

    Load(server.port, INGEST_TOKEN, step).times(count, clients=min(count, 4))


def exchange(session: ClaudeSession, n: int) -> list[Any]:
    """A prompt, a reply, and a command, a read and an edit with their results."""
    path = f"{seed.directory_name(n)}/f{n % 50:02}.txt"
    return [
        session.prompt(f"please see to ticket{n}: {seed.text(n, 200)[8:]}"),
        session.reply(f"Please wait. {seed.text(n + 1, 300)[8:]}"),
        session.call(f"run{n}", "Bash", command=f"pytest -q {path}"),
        session.answer(f"run{n}", seed.text(n + 2, 600)),
        session.call(f"read{n}", "Read", file_path=f"{CLONE}/{path}"),
        session.answer(f"read{n}", seed.text(n + 3, 2000)),
        *_edit(session, path, [seed.text(n + line, 60) for line in range(8)], f"edit{n}"),
    ]


def _upload_conversations(server: Server, events: int) -> None:
    def transcripts() -> Iterator[list[Any]]:
        exchanges = itertools.count()
        while True:
            session, records = ClaudeSession(CLONE), list[Any]()
            while len(records) < EVENTS_PER_SESSION:
                records += exchange(session, next(exchanges))
            yield records

    _upload_each(server, transcripts(), events // EVENTS_PER_SESSION)


def _search_ms(server: Server, queries: list[str]) -> float:
    found = []

    async def step(connection: Connection, number: int) -> None:
        reply = await connection.request(
            "GET", f"/api/v1/search/sessions?q={quote(queries[number])}"
        )
        found.append(bool(orjson.loads(reply)["items"]))

    latencies = Load(server.port, INGEST_TOKEN, step).times(len(queries)).latencies
    require(all(found), "a search found nothing")
    return statistics.quantiles(latencies, n=20)[-1] * 1000

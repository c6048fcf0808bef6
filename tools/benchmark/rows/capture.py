"""Agent capture, against the least that the same work could cost."""

import asyncio
import hashlib
import itertools
import os
import time
from collections.abc import Iterator
from pathlib import Path

import asyncpg
import orjson
import uvloop

from tests.support import Server
from tools.benchmark import calls
from tools.benchmark.bench import Bench
from tools.benchmark.load import milliseconds
from tools.benchmark.results import Result

BLOB_ROUNDS = 11
PLAIN_INSERT = """
    INSERT INTO plain_event (
        capture_id, generation, event_kind,
        event_uid, byte_offset, payload_fingerprint, payload_bytes, payload
    )
    SELECT $1, 0, 'message', uid, byte_offset, fingerprint, octet_length(payload), payload::json
    FROM unnest($2::text[], $3::bigint[], $4::bytea[], $5::text[])
        AS event (uid, byte_offset, fingerprint, payload)
"""


class PlainInserts:
    """The same rows, into a table with the same columns and indexes, and nothing else."""

    def __init__(self, server: Server) -> None:
        server.sql("CREATE TABLE plain_event (LIKE agent_capture_event INCLUDING ALL)")
        self._server = server
        payloads = [orjson.dumps(calls.event_payload(n)) for n in range(calls.EVENTS_PER_BATCH)]
        self._payloads = [payload.decode() for payload in payloads]
        self._fingerprints = [hashlib.sha256(payload).digest() for payload in payloads]
        self._batches = 0

    def rate(self, seconds: float, clients: int) -> float:
        return uvloop.run(self._rate(seconds, clients))

    def verify(self) -> None:
        calls.require_rows(self._server, "plain_event", self._batches * calls.EVENTS_PER_BATCH)

    async def _rate(self, seconds: float, clients: int) -> float:
        async def client(session: int) -> None:
            while time.perf_counter() < start + seconds:
                batch, self._batches = self._batches, self._batches + 1
                offsets = [calls.event_offset(batch, n) for n in range(calls.EVENTS_PER_BATCH)]
                columns = [f"0:{n}" for n in offsets], offsets, self._fingerprints, self._payloads
                await connections[session].execute(PLAIN_INSERT, session, *columns)

        connections = [await asyncpg.connect(self._server.database_url) for _ in range(clients)]
        before, start = self._batches, time.perf_counter()
        await asyncio.gather(*map(client, range(clients)))
        elapsed = time.perf_counter() - start
        for connection in connections:
            await connection.close()
        return (self._batches - before) / elapsed


def events(bench: Bench) -> Iterator[Result]:
    """Batches of 500 events of 1 KB, against plain asyncpg inserts."""
    for clients in (1, 4):
        yield _ingest(bench, clients)


def _ingest(bench: Bench, clients: int) -> Result:
    with bench.monotrunk() as server:
        batches, plain = calls.EventBatches(server, clients), PlainInserts(server)
        with bench.profiled(server, f"events-{clients}"):
            rates = bench.medians(
                lambda: batches.for_seconds(bench.seconds, clients).rate,
                lambda: plain.rate(bench.seconds, clients),
            )
        batches.verify()
        plain.verify()
    ours, theirs = (rate * calls.EVENTS_PER_BATCH for rate in rates)
    work = f"Events of 1 KB in batches of 500, {clients} at a time"
    target = 0.65 if clients > 1 else 0.6
    return Result(work, "/s", ours, "Plain `unnest` inserts", theirs, at_least=target)


def blob(bench: Bench) -> Iterator[Result]:
    """Staging and finalizing 16 MiB, against hashing and durably writing it twice."""
    folder, numbers = bench.lab.new_directory(), itertools.count()

    def plain_ms() -> float:
        content = calls.blob(next(numbers))
        return milliseconds(lambda: [_hash_and_write(folder, content, kind) for kind in "ab"])

    with bench.monotrunk() as server:
        uploads = calls.BlobUploads(server)
        with bench.profiled(server, "blob"):
            times = bench.medians(uploads.upload_ms, plain_ms, rounds=BLOB_ROUNDS)
        uploads.verify()
    ours, theirs = (calls.BLOB_BYTES / 1000 / elapsed for elapsed in times)
    peer = "Hashing and durably writing it twice"
    yield Result("Stage and finalize 16 MiB", "MB/s", ours, peer, theirs, at_least=0.6)


def _hash_and_write(folder: Path, content: bytes, kind: str) -> Path:
    draft = folder / "draft"
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    final = draft.rename(folder / f"{hashlib.sha256(content).hexdigest()}.{kind}")
    directory = os.open(folder, os.O_RDONLY)
    os.fsync(directory)
    os.close(directory)
    return final

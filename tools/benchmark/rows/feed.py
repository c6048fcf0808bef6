"""How soon the feed tells of a write, and what its followers cost the writers."""

import asyncio
import random
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import orjson

from tests.support import PUSH_TOKEN, Server
from tools.benchmark import calls, seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Connection, Load
from tools.benchmark.results import Result, require

CLIENTS = 16
FOLLOWERS = 100
BUDGET_MS = 200
WRITES_PER_ROUND = 20
WAIT_SECONDS = 30
QUIET = "/project/quiet"
PROTECTED = {"monorepo": {"protected": [{"path": "/release", "approvals": 1}]}}


def delay(bench: Bench) -> Iterator[Result]:
    """From sending a write to one node until a client waiting at another has its item."""
    with (
        bench.monotrunk(bench.usual_repository) as server,
        bench.lab.server(beside=server, workers=bench.settings.workers) as other,
        ThreadPoolExecutor(1) as thread,
    ):
        writes, chance, delays = calls.Creates(server), random.Random(0), []
        ask = partial(other.client(PUSH_TOKEN).get, "/api/v1/changes")
        cursor = ask(params={"cursor": "now"}).json()["next_cursor"]
        calls.tree_reads(other).times(1)  # Its cache is cold.
        for number in range(WRITES_PER_ROUND * bench.settings.rounds):
            query = {"path": REPO, "cursor": cursor, "wait": WAIT_SECONDS}
            waiting = thread.submit(ask, params=query)
            time.sleep(chance.uniform(0.05, 0.15))  # So that writes fall anywhere between polls.
            start = time.perf_counter()
            writes.times(1)
            page = waiting.result().json()
            delays.append((time.perf_counter() - start) * 1000)
            written, _ = calls.new_file(seed.directory_name(number), number)
            told = [item["changed_paths"] for item in page["items"]]
            require(told == [[f"{REPO}/{written}"]], "the follower was not told of the write")
            cursor = page["next_cursor"]
    for name, figure in (("median", statistics.median(delays)), ("slowest", max(delays))):
        work = f"From a write to its item in the feed, on another node, {name}"
        yield Result(work, "ms", figure, "The budget", BUDGET_MS, at_most=1)


def followers(bench: Bench) -> Iterator[Result]:
    """Writes while 100 clients wait on other directories, and another is protected."""
    with (
        bench.monotrunk(bench.usual_repository) as plain,
        bench.monotrunk(bench.usual_repository, config=PROTECTED) as followed,
    ):
        loads = {server: calls.Creates(server) for server in (plain, followed)}
        for load in loads.values():
            load.times(seed.DIRECTORIES, CLIENTS)
        with _waiting(followed), bench.profiled(followed, "followers"):
            theirs, ours = bench.rates_in_short_turns(CLIENTS, *loads.values())
        for load in loads.values():
            load.verify(bench)
    work = "create-entry, 16 clients, with 100 followers waiting and a protected directory"
    yield Result(work, "/s", ours, "With neither", theirs, at_least=0.9)


@contextmanager
def _waiting(server: Server) -> Iterator[None]:
    """Each follows a directory of its own, and in the end must hear of one write there."""
    client, ready = server.client(PUSH_TOKEN, "/api/v1"), threading.Semaphore(0)
    start = client.get("/changes", params={"cursor": "now"}).json()["next_cursor"]
    files = [f"{QUIET}/{number}/done" for number in range(FOLLOWERS)]

    async def follow(connection: Connection, number: int) -> None:
        page = {"items": [], "next_cursor": start}
        asyncio.get_running_loop().call_soon(ready.release)
        while not page["items"]:
            query = f"path={QUIET}/{number}&wait={WAIT_SECONDS}&cursor={page['next_cursor']}"
            page = orjson.loads(await connection.request("GET", f"/api/v1/changes?{query}"))
        told = [item["changed_paths"] for item in page["items"]]
        require(told == [[files[number]]], "a follower was told something else")

    with ThreadPoolExecutor(1) as thread:
        following = thread.submit(Load(server.port, PUSH_TOKEN, follow).times, FOLLOWERS, FOLLOWERS)
        try:
            require(all(ready.acquire(timeout=WAIT_SECONDS) for _ in files), "too few followers")
            yield
        finally:
            changes = [{"op": "write", "path": file, "content": ""} for file in files]
            client.post("/commit", json={"message": "Done", "changes": changes}).raise_for_status()
        following.result()

"""Git LFS, against the least that the same work could cost."""

import hashlib
import http.client
import itertools
import os
import random
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tests.support import PUSH_TOKEN, Server
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import milliseconds
from tools.benchmark.results import Result, require

PIECE_BYTES = 1 << 20
PIECES = 2048
GROWTH_BUDGET_MEGABYTES = 50
AUTHORIZED = {"authorization": f"Bearer {PUSH_TOKEN}"}


class LargeObject:
    def __init__(self, seed: int, pieces: int) -> None:
        self._piece, self._count = random.Random(seed).randbytes(PIECE_BYTES), pieces
        self._size = pieces * PIECE_BYTES
        digest = hashlib.sha256()
        for piece in self._pieces():
            digest.update(piece)
        self._route = f"{REPO}.git/info/lfs/content/{digest.hexdigest()}?size={self._size}"

    def upload(self, server: Server) -> None:
        headers = AUTHORIZED | {"content-length": str(self._size)}
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("PUT", self._route, self._pieces(), headers)
            require(connection.getresponse().status == 200, "the upload was refused")

    def download(self, server: Server) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("GET", self._route, headers=AUTHORIZED)
            answer = connection.getresponse()
            is_same = all(answer.read(PIECE_BYTES) == piece for piece in self._pieces())
            require(is_same and not answer.read(), "the download differs")

    def hash_and_write(self, path: Path) -> None:
        digest = hashlib.sha256()
        with path.open("wb") as file:
            for piece in self._pieces():
                digest.update(piece)
                file.write(piece)
            file.flush()
            os.fsync(file.fileno())

    def _pieces(self) -> Iterator[bytes]:
        return itertools.repeat(self._piece, self._count)


def large_object(bench: Bench) -> Iterator[Result]:
    """A 2 GiB LFS object up and down, against hashing and durably writing it."""
    objects = [LargeObject(seed, PIECES) for seed in range(bench.settings.rounds)]
    going_up, coming_down, plain = iter(objects), iter(objects), bench.lab.new_directory() / "plain"

    def plain_ms() -> float:
        elapsed = milliseconds(lambda: objects[0].hash_and_write(plain))
        plain.unlink()
        return elapsed

    with bench.monotrunk() as server:
        before = _megabytes(server, "VmRSS")
        with bench.profiled(server, "lfs"):
            times = bench.medians(
                lambda: milliseconds(lambda: next(going_up).upload(server)),
                lambda: milliseconds(lambda: next(coming_down).download(server)),
                plain_ms,
            )
        growth = _megabytes(server, "VmHWM") - before
        for file in server.data_dir.glob("objects/lfs/*/*"):
            file.unlink()
    up, down, theirs = (PIECES * PIECE_BYTES / 1000 / elapsed for elapsed in times)
    peer = "Hashing and durably writing it"
    yield Result("Upload a 2 GiB LFS object", "MB/s", up, peer, theirs, at_least=0.6)
    yield Result("Download it", "MB/s", down, peer, theirs, at_least=0.6)
    work = "Growth of the server's memory meanwhile"
    yield Result(work, "MB", growth, "The budget", GROWTH_BUDGET_MEGABYTES, at_most=1)


def _megabytes(server: Server, field: str) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+) kB", status)[0]) * 1024 / 1e6

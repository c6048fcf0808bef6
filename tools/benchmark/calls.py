"""The calls that are timed, each with the check that it really did its work."""

import hashlib
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from time import perf_counter

import orjson

from tests.support import INGEST_TOKEN, PUSH_TOKEN, Git, Server
from tools.benchmark import seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Connection, Load, milliseconds
from tools.benchmark.results import require

CAPTURE = "/api/v1/agent-capture"
EVENTS_PER_BATCH = 500
BLOB_BYTES = 16 << 20
LAST_FILE = f"f{seed.FILES_PER_DIRECTORY - 1}.txt".encode()
# New files get text that no seeded file has.
FIRST_NEW_TEXT = 1_000_000


def new_file(directory: str, number: int) -> tuple[str, str]:
    """The path and content of a file that does not exist yet."""
    return f"{directory}/new{number}.txt", seed.text(FIRST_NEW_TEXT + number)


class Creates(Load):
    def __init__(
        self,
        server: Server,
        directory_of: Callable[[int], str] = seed.directory_name,
        token: str = PUSH_TOKEN,
    ) -> None:
        super().__init__(server.port, token, self._create)
        self._url = server.git_url(REPO)
        self._directory_of = directory_of

    async def _create(self, connection: Connection, number: int) -> None:
        path, content = new_file(self._directory_of(number), number)
        parent, _, name = f"{REPO}/{path}".rpartition("/")
        entry = {"is_directory": False, "path": parent, "name": name, "content": content}
        await connection.request("POST", "/api/v1/create-entry", entry)

    def verify(self, bench: Bench) -> None:
        paths = (new_file(self._directory_of(number), number)[0] for number in self.done)
        seed.require_files(bench.clone(self._url), paths)


def listings(port: int, token: str, prefix: str) -> Load:
    """Lists the 200 directories in turn. Each reply must reach the directory's last file."""

    async def step(connection: Connection, number: int) -> None:
        reply = await connection.request("GET", prefix + seed.directory_name(number))
        require(LAST_FILE in reply, "a listing is incomplete")

    return Load(port, token, step)


def tree_reads(server: Server, parent: str = REPO, token: str = PUSH_TOKEN) -> Load:
    return listings(server.port, token, f"/api/v1/tree?path={parent}/")


def tag_creates(server: Server) -> Load:
    async def step(connection: Connection, number: int) -> None:
        tag = {"name": f"v{number}", "path_context": REPO}
        await connection.request("POST", "/api/v1/tags", tag)

    return Load(server.port, PUSH_TOKEN, step)


def require_tags(git: Git, url: str, load: Load) -> None:
    listed = set(git("ls-remote", "--tags", url).split())
    missing = {f"refs/tags/v{number}" for number in load.done} - listed
    require(not missing, f"{len(missing)} acknowledged tags are not advertised")


class Pusher:
    """A clone that pushes one commit at a time. The commits are made before the clock starts."""

    def __init__(self, bench: Bench, url: str, commits: int) -> None:
        self._bench = bench
        self._url = url
        self._clone = bench.clone(url)
        new_files = ({f"pushed{n}.txt": seed.text(FIRST_NEW_TEXT + n)} for n in range(commits))
        seed.add_commits(self._clone, new_files)
        self._commits = self._clone("rev-list", "--reverse", f"-{commits}", "main").split()
        self.pushed = 0

    @property
    def has_more(self) -> bool:
        return self.pushed < len(self._commits)

    def push(self) -> None:
        self._clone("push", "--quiet", self._url, f"{self._commits[self.pushed]}:refs/heads/main")
        self.pushed += 1

    def verify(self) -> None:
        tip = self._bench.clone(self._url).head()
        require(tip == self._commits[self.pushed - 1], "the last push is not in a clone")


def push_rate(pushers: list[Pusher], seconds: float) -> float:
    def keep_pushing(pusher: Pusher) -> int:
        before = pusher.pushed
        while pusher.has_more and perf_counter() < start + seconds:
            pusher.push()
        return pusher.pushed - before

    start = perf_counter()
    with ThreadPoolExecutor(len(pushers)) as threads:
        pushes = sum(threads.map(keep_pushing, pushers))
    return pushes / (perf_counter() - start)


def fetch_ms(clone: Git, url: str) -> float:
    """Times a fetch that must bring exactly one commit."""
    before = clone.head()
    elapsed = milliseconds(lambda: clone("fetch", "--quiet", url, "main:main"))
    require(clone("rev-parse", "main^") == before, "a fetch did not bring one commit")
    return elapsed


def open_session(server: Server, name: str) -> int:
    reply = server.client(INGEST_TOKEN, CAPTURE).put(
        f"/repos/%2Fproject%2Fbench/sessions/{name}", json={"session_kind": "external_capture"}
    )
    return int(reply.raise_for_status().json()["capture_id"])


def event_offset(batch: int, index: int) -> int:
    return (batch + 1) * 1000 + index


def event_payload(index: int, size: int = seed.FILE_BYTES) -> dict[str, str]:
    return {"type": "assistant", "text": seed.text(index, size - 30)}


@cache
def _batch_pieces(payload_bytes: int) -> list[bytes]:
    """A batch's JSON, cut where its number goes, so that making one costs a single join."""
    events = [
        {
            "event_uid": f"0:#{index:03}",
            "event_kind": "message",
            "payload": event_payload(index, payload_bytes),
        }
        for index in range(EVENTS_PER_BATCH)
    ]
    return orjson.dumps({"batch_id": "#", "events": events}).split(b"#")


class EventBatches(Load):
    """Each connection writes to a session of its own, as separate agents would."""

    def __init__(self, server: Server, sessions: int, payload_bytes: int = seed.FILE_BYTES) -> None:
        super().__init__(server.port, INGEST_TOKEN, self._send)
        self._server = server
        self._sessions = [open_session(server, f"events{n}") for n in range(sessions)]
        self._pieces = _batch_pieces(payload_bytes)

    async def _send(self, connection: Connection, number: int) -> None:
        session = self._sessions.pop(0)
        batch = str(number + 1).encode().join(self._pieces)
        await connection.request("POST", f"{CAPTURE}/sessions/{session}/events:batch", batch)
        self._sessions.append(session)

    def verify(self) -> None:
        require_rows(self._server, "agent_capture_event", len(self.done) * EVENTS_PER_BATCH)


def require_rows(server: Server, table: str, expected: int) -> None:
    stored = server.sql(f"SELECT count(*) FROM {table}")[0][0]
    require(stored == expected, f"{table} has {stored} rows, not {expected}")


@cache
def _blob_filler() -> bytes:
    return random.Random(0).randbytes(BLOB_BYTES - 8)


def blob(number: int) -> bytes:
    return number.to_bytes(8) + _blob_filler()


class BlobUploads(Load):
    def __init__(self, server: Server) -> None:
        super().__init__(server.port, INGEST_TOKEN, self._upload)
        self._server = server
        self._blobs = f"{CAPTURE}/sessions/{open_session(server, 'blobs')}/blobs"
        self._content = b""

    def upload_ms(self) -> float:
        self._content = blob(len(self.done))
        return self.times(1).median_ms

    async def _upload(self, connection: Connection, number: int) -> None:
        staged = await connection.request("POST", f"{self._blobs}/staging", self._content)
        lease = orjson.loads(staged)["lease_id"]
        await connection.request("POST", f"{self._blobs}/{lease}/finalize")

    def verify(self) -> None:
        client = self._server.client(INGEST_TOKEN)
        for content in map(blob, self.done):
            reply = client.get(f"{self._blobs}/sha256:{hashlib.sha256(content).hexdigest()}")
            require(reply.content == content, "a finalized blob does not read back")

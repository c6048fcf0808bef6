"""The same calls on an installation of ten times the size."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from tests.support import PUSH_TOKEN, Server, wait_until
from tools.benchmark import calls, seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Connection, Load, milliseconds
from tools.benchmark.results import Result, require
from tools.benchmark.rows import provenance

# The usual size. Each of its multiples is one more part: a directory with the usual files.
COMMITS = 10_000
TIPS = 100
EVENTS = 100_000
FACTOR = 10
ROUNDS = 9
ROUND_SECONDS = 0.25


class Installation:
    def __init__(self, bench: Bench, server: Server, parts: int) -> None:
        self._bench = bench
        self._server = server
        # Each installation would index its backlog just while the other is being measured.
        provenance.park_sessions(server)
        self._batches = calls.EventBatches(server, sessions=10 * parts)
        with ThreadPoolExecutor() as threads:
            events = threads.submit(self._batches.times, parts * EVENTS // calls.EVENTS_PER_BATCH)
            self._seed_monorepo(parts)
            events.result()
        server.sql("VACUUM ANALYZE")
        wait_until(lambda: not server.sql("SELECT FROM provenance_walk"), seconds=600)

        # Directories below 100 have tips. The first two are kept for the pusher and the fetcher.
        self._creates = calls.Creates(server, lambda n: f"part0/d{2 + n % 198:03}")
        self._reads = calls.tree_reads(server, f"{REPO}/part0")
        self._tags = calls.tag_creates(server)
        self._pusher = calls.Pusher(bench, self._directory_url(0), ROUNDS)
        self._fetched_creates = calls.Creates(server, lambda _: "part0/d001")
        self._fetcher = bench.clone(self._directory_url(1))
        self._uploads = calls.BlobUploads(server)

    def latencies(self) -> dict[str, Callable[[], float]]:
        def median_ms(load: Load) -> Callable[[], float]:
            return lambda: load.for_seconds(ROUND_SECONDS).median_ms

        def fetch_ms() -> float:
            self._fetched_creates.times(1)
            return calls.fetch_ms(self._fetcher, self._directory_url(1))

        return {
            "`GET /tree`": median_ms(self._reads),
            "create-entry": median_ms(self._creates),
            "Clone of 50 files": lambda: milliseconds(
                lambda: self._bench.clone(self._directory_url(0))
            ),
            "Fetch of one commit": fetch_ms,
            "Push of one commit": lambda: milliseconds(self._pusher.push),
            "Create tag": median_ms(self._tags),
            "Batch of 500 events": median_ms(self._batches),
            "Stage and finalize 16 MiB": self._uploads.upload_ms,
        }

    def verify(self) -> None:
        self._creates.verify(self._bench)
        self._pusher.verify()
        self._batches.verify()
        self._uploads.verify()
        calls.require_tags(self._bench.scratch(), self._server.git_url(REPO), self._tags)

    def _directory_url(self, number: int) -> str:
        return str(self._server.git_url(f"{REPO}/part0/{seed.directory_name(number)}"))

    def _seed_monorepo(self, parts: int) -> None:
        async def give_tip(connection: Connection, number: int) -> None:
            path = f"{REPO}/part{number // TIPS}/{seed.directory_name(number % TIPS)}"
            refs = await connection.request("GET", f"{path}/info/refs?service=git-upload-pack")
            require(b"refs/heads/main" in refs, f"{path} got no tip")

        files = (seed.usual_files(f"part{n}/", first_number=n * 10_000) for n in range(parts))
        source = seed.new_repository(self._bench.scratch(), "source", files)
        url = self._server.git_url(REPO)
        source("push", "--quiet", url, "main")
        commits = ({"VERSION": str(n)} for n in range(parts * COMMITS))
        with ThreadPoolExecutor() as threads:
            history = threads.submit(seed.add_commits, source, commits)
            # Before the long history is pushed, which each new tip would otherwise have to search.
            Load(self._server.port, PUSH_TOKEN, give_tip).times(parts * TIPS, clients=4)
            history.result()
        source("push", "--quiet", url, "main")


def scale(bench: Bench) -> Iterator[Result]:
    """One client's latency with 100,000 files and commits, 1,000 tips and 1,000,000 events."""
    with bench.monotrunk() as usual_server, bench.monotrunk() as large_server:
        usual = Installation(bench, usual_server, 1)
        large = Installation(bench, large_server, FACTOR)
        usual_latencies = usual.latencies()
        with bench.profiled(large_server, "scale"):
            for call, latency in large.latencies().items():
                ours, theirs = bench.medians(latency, usual_latencies[call], rounds=ROUNDS)
                work = f"{call} at ten times the size"
                yield Result(work, "ms", ours, "The usual size", theirs, at_most=1.25)
        usual.verify()
        large.verify()

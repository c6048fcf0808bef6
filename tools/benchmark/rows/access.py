"""What issued tokens and read scopes cost, on a server with anonymous access off."""

from collections.abc import Iterator
from functools import partial

from tests.support import Server, wait_until
from tools.benchmark import calls, seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Load
from tools.benchmark.results import Result, require
from tools.benchmark.rows.git import clone_times, has_settled

CLIENTS = 16
CONFIGURED = "A configured token"
SETTLING_SECONDS = 300
OUTSIDE = "/project/outside"


def issued_token(bench: Bench) -> Iterator[Result]:
    """Reads and writes with an issued token, against a configured one."""

    def rates(*loads: Load) -> list[float]:
        for load in loads:
            load.times(seed.DIRECTORIES, CLIENTS)  # So that the first does not warm the others.
        return bench.rates_in_short_turns(CLIENTS, *loads)

    with bench.monotrunk(bench.usual_repository, form="private") as server:
        tokens = {
            "an issued token": _issue(server, "--write=/"),
            "a confined token": _issue(server, f"--write={REPO}"),
        }
        reads = [calls.tree_reads(server, token=token) for token in tokens.values()]
        with bench.profiled(server, "issued-token-tree"):
            theirs, *ours = rates(calls.tree_reads(server), *reads)
        for kind, rate in zip(tokens, ours, strict=True):
            work = f"`GET /tree` with {kind}, 16 clients"
            yield Result(work, "/s", rate, CONFIGURED, theirs, at_least=0.9)

        # Each has directories of its own, since all number their files alike.
        writes = [calls.Creates(server, partial(_directory, 0))]
        for share, token in enumerate(tokens.values(), start=1):
            writes.append(calls.Creates(server, partial(_directory, share), token))
        with bench.profiled(server, "issued-token-create"):
            theirs, *ours = rates(*writes)
        for kind, rate in zip(tokens, ours, strict=True):
            work = f"create-entry with {kind}, 16 clients"
            yield Result(work, "/s", rate, CONFIGURED, theirs, at_least=0.9)
        for load in writes:
            load.verify(bench)


def confined_clone(bench: Bench) -> Iterator[Result]:
    """A warm clone by a reader confined to the directory, against one who reads everything."""
    with bench.monotrunk(bench.usual_repository, form="private") as server:
        outside = seed.new_repository(bench.scratch(), "outside", [{"hidden.txt": seed.text(0)}])
        outside("push", "--quiet", server.git_url(OUTSIDE), "main")
        token = _issue(server, f"--read={REPO}")
        refused = outside.run("ls-remote", "--exit-code", server.git_url(OUTSIDE, token), "main")
        require(refused.returncode != 0, "the reader is not confined")

        confined_url, open_url = server.git_url(REPO, token), server.git_url(REPO)
        expected = bench.clone(open_url)
        # So that the open clone has its bitmaps: a log this small is not compacted by itself.
        server.admin("compact")
        wait_until(lambda: has_settled(server), SETTLING_SECONDS)
        bench.clone(confined_url)
        with bench.profiled(server, "confined-clone"):
            ours, theirs = clone_times(bench, expected, confined_url, open_url)
    yield Result("Clone by a confined reader, warm", "ms", ours, CONFIGURED, theirs, at_most=1.5)


def _issue(server: Server, rights: str) -> str:
    return str(server.admin("token", "create", "--owner=bench", rights).stdout.strip())


def _directory(share: int, number: int) -> str:
    size = seed.DIRECTORIES // 3
    return seed.directory_name(share * size + number % size)

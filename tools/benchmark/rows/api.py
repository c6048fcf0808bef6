"""The monorepo's HTTP API."""

import base64
from collections.abc import Iterator

from tests.support import PUSH_TOKEN
from tools.benchmark import calls, seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Connection, Load
from tools.benchmark.results import Result, require

CLIENTS = 16
WIDE_ENTRIES = 10_000
SAMPLED_EVERY = 7


def create(bench: Bench) -> Iterator[Result]:
    """create-entry with 16 clients and with one, against Gitea's contents API."""
    ours = {}
    for clients in (CLIENTS, 1):
        with bench.monotrunk(bench.usual_repository) as server:
            creates = calls.Creates(server)
            with bench.profiled(server, f"create-{clients}"):
                ours[clients] = bench.rate(creates, clients)
            creates.verify(bench)

    def new_file(number: int) -> tuple[str, str]:
        return calls.new_file(seed.directory_name(number), number)

    async def step(connection: Connection, number: int) -> None:
        path, content = new_file(number)
        body = {"content": base64.b64encode(content.encode()).decode()}
        await connection.request("POST", f"{gitea.api_path('create')}/contents/{path}", body)

    with bench.gitea.running() as gitea:
        url = gitea.host("create", bench.usual_repository)
        gitea.settle()
        load = Load(gitea.port, gitea.token, step, may_fail=True)
        theirs = {clients: bench.rate(load, clients) for clients in (1, 4)}
        # One round: nearly all of these requests lose a race, after many seconds.
        theirs[CLIENTS] = load.for_seconds(bench.seconds, CLIENTS).rate
        seed.require_files(bench.clone(url), (new_file(number)[0] for number in load.done))

    best = max(theirs, key=lambda clients: theirs[clients])
    peer = f"Gitea {gitea.version} at its best ({best} at a time)"
    yield Result("create-entry, 16 clients", "/s", ours[CLIENTS], peer, theirs[best], at_least=800)
    yield Result("create-entry, 1 client", "/s", ours[1], peer, theirs[best], at_least=75)


def tree(bench: Bench) -> Iterator[Result]:
    """Listing a directory of 50 entries, against Gitea's contents-ext."""
    with bench.monotrunk(bench.usual_repository) as server, bench.profiled(server, "tree"):
        ours = bench.rate(calls.tree_reads(server), CLIENTS)
    with bench.gitea.running() as gitea:
        gitea.host("tree", bench.usual_repository)
        gitea.settle()
        load = calls.listings(gitea.port, gitea.token, f"{gitea.api_path('tree')}/contents-ext/")
        theirs = bench.rate(load, CLIENTS)
    yield Result("`GET /tree`, 50 entries, 16 clients", "/s", ours, "Gitea", theirs, at_least=80)


def small_file(bench: Bench) -> Iterator[Result]:
    """Reading a file of 1 KB, against Gitea's raw route."""
    files = list(seed.usual_files().items())[::SAMPLED_EVERY]

    def reads(port: int, token: str, prefix: str) -> Load:
        async def step(connection: Connection, number: int) -> None:
            path, content = files[number % len(files)]
            read = await connection.request("GET", prefix + path)
            require(read.decode() == content, "a file has other content")

        return Load(port, token, step)

    with bench.monotrunk(bench.usual_repository) as server, bench.profiled(server, "small-file"):
        ours = bench.rate(reads(server.port, PUSH_TOKEN, f"/api/v1/raw?path={REPO}/"), CLIENTS)
    with bench.gitea.running() as gitea:
        gitea.host("file", bench.usual_repository)
        gitea.settle()
        load = reads(gitea.port, gitea.token, f"{gitea.api_path('file')}/raw/")
        theirs = bench.rate(load, CLIENTS)
    yield Result("Read a file of 1 KB, 16 clients", "/s", ours, "Gitea", theirs, at_least=50)


def tag(bench: Bench) -> Iterator[Result]:
    """Creating lightweight tags, against Gitea."""
    with bench.monotrunk(bench.usual_repository) as server:
        load = calls.tag_creates(server)
        with bench.profiled(server, "tag"):
            ours = bench.rate(load, CLIENTS)
        calls.require_tags(bench.scratch(), server.git_url(REPO), load)

    async def step(connection: Connection, number: int) -> None:
        body = {"tag_name": f"v{number}", "target": "main"}
        await connection.request("POST", f"{gitea.api_path('tag')}/tags", body)

    with bench.gitea.running() as gitea:
        url = gitea.host("tag", bench.usual_repository)
        gitea.settle()
        load = Load(gitea.port, gitea.token, step, may_fail=True)
        theirs = bench.rate(load, CLIENTS)
        calls.require_tags(bench.scratch(), url, load)
    yield Result("Create tag, 16 clients", "/s", ours, "Gitea", theirs, at_least=40)


def wide_directory(bench: Bench) -> Iterator[Result]:
    """create-entry in one directory of 10,000 entries, against directories of 50."""
    files = {f"wide/f{n}.txt": seed.text(n) for n in range(WIDE_ENTRIES)}
    repository = seed.new_repository(bench.scratch(), "wide", [files])
    with bench.monotrunk(repository) as wide, bench.monotrunk(bench.usual_repository) as usual:
        loads = [calls.Creates(wide, lambda _: "wide"), calls.Creates(usual)]
        for clients in (CLIENTS, 1):
            with bench.profiled(wide, f"wide-directory-{clients}"):
                ours, theirs = bench.rates_in_short_turns(clients, *loads)
            work = f"create-entry beside 10,000 entries, {clients} at a time"
            yield Result(work, "/s", ours, "Beside 50 entries", theirs, at_least=0.6)
        for load in loads:
            load.verify(bench)

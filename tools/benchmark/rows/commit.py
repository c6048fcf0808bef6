"""Commits of many files."""

import base64
from collections.abc import Iterator

from tests.support import PUSH_TOKEN
from tools.benchmark import calls, seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Connection, Load
from tools.benchmark.results import Result

CLIENTS = 16
FILES = 5


def five_files(bench: Bench) -> Iterator[Result]:
    """Commits that add five files of 1 KB to one directory, against Gitea's API for the same."""

    async def our_step(connection: Connection, number: int) -> None:
        changes = [
            {"op": "write", "path": f"{REPO}/{path}", "content": content}
            for path, content in _files(number)
        ]
        await connection.request("POST", "/api/v1/commit", {"message": "Add", "changes": changes})

    async def their_step(connection: Connection, number: int) -> None:
        files = [
            {
                "operation": "create",
                "path": path,
                "content": base64.b64encode(text.encode()).decode(),
            }
            for path, text in _files(number)
        ]
        body = {"message": "Add", "files": files}
        await connection.request("POST", f"{gitea.api_path('commit')}/contents", body)

    with bench.monotrunk(bench.usual_repository) as server:
        load = Load(server.port, PUSH_TOKEN, our_step)
        with bench.profiled(server, "commit"):
            ours = bench.rate(load, CLIENTS)
        _verify(bench, server.git_url(REPO), load)

    with bench.gitea.running() as gitea:
        url = gitea.host("commit", bench.usual_repository)
        gitea.settle()
        load = Load(gitea.port, gitea.token, their_step, may_fail=True)
        theirs = {clients: bench.rate(load, clients) for clients in (1, 4)}
        # One round: nearly all of these requests lose a race, after many seconds.
        theirs[CLIENTS] = load.for_seconds(bench.seconds, CLIENTS).rate
        _verify(bench, url, load)

    best = max(theirs, key=lambda clients: theirs[clients])
    peer = f"Gitea {gitea.version} at its best ({best} at a time)"
    yield Result("Commit of five files, 16 clients", "/s", ours, peer, theirs[best], at_least=400)


def _files(number: int) -> list[tuple[str, str]]:
    return [calls.new_file(seed.directory_name(number), number * FILES + n) for n in range(FILES)]


def _verify(bench: Bench, url: str, load: Load) -> None:
    seed.require_files(bench.clone(url), (path for n in load.done for path, _ in _files(n)))

"""Log, diff and blame over HTTP, against the git command and Gitea."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import orjson

from tests.support import PUSH_TOKEN, Git
from tools.benchmark import seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Connection, Load, milliseconds
from tools.benchmark.results import Result, require

COMMITS = 10_000
LINES = 1000
PAGE = 50
CALLS = 15
FILE = f"{seed.directory_name(0)}/long.txt"
GITEA_LOG = f"commits?sha=main&limit={PAGE}&stat=false&verification=false&files=false&path="


class Question(NamedTuple):
    work: str
    route: str
    command: list[str]
    gitea_route: str | None
    ours: Callable[[Any], list[str]]  # From the answer: what `command` and Gitea must have too.


def read_history(bench: Bench) -> Iterator[Result]:
    """Log, diff and blame in 10,000 commits, against the git command and Gitea."""
    repository = seed.new_repository(bench.scratch(), "history", commits())
    repository("repack", "-adfq")
    questions = _questions(repository.head())
    figures, expected = {}, {}
    with bench.monotrunk(repository) as server, bench.profiled(server, "read-history"):
        client = server.client(PUSH_TOKEN)
        for work, route, command, _, ours in questions:
            address = f"/api/v1/history/{route}"
            answer = orjson.loads(client.get(address).raise_for_status().content)
            expected[work], printed = ours(answer), repository(*command) + "\n"
            require(expected[work] and not answer["truncated"], f"{work}: an incomplete answer")
            require(all(each in printed for each in expected[work]), f"{work}: Git disagrees")
            figures[work] = bench.medians(
                partial(get_ms, server.port, PUSH_TOKEN, address),
                partial(command_ms, repository, command),
            )
            yield Result(work, "ms", figures[work][0], "`git`", figures[work][1], at_most=1.5)
    with bench.gitea.running() as gitea:
        gitea.host("history", repository)
        gitea.settle()
        for work, _, _, gitea_route, _ in questions:
            if gitea_route:
                address = f"{gitea.api_path('history')}/{gitea_route}"
                ask = partial(get_ms, gitea.port, gitea.token, address, expected[work][-1])
                (theirs,) = bench.medians(ask)
                yield Result(work, "ms", figures[work][0], "Gitea", theirs, at_most=1)


def _questions(tip: str) -> list[Question]:
    def ids(page: Any) -> list[str]:
        return [each["id"] for each in page["items"]]

    directory, log = seed.directory_name(1), ["log", f"--max-count={PAGE}"]
    return [
        Question(
            "Log of a directory, 50 commits",
            f"log?path={REPO}/{directory}",
            [*log, "main", "--", directory],
            GITEA_LOG + directory,
            ids,
        ),
        Question(
            "Log of a file, 50 commits",
            f"log?path={REPO}/{FILE}",
            [*log, "--follow", "main", "--", FILE],
            GITEA_LOG + FILE,
            ids,
        ),
        Question(
            "Diff of a commit, 200 files",
            f"commit?path={REPO}&rev={tip}",
            ["show", tip],
            f"git/commits/{tip}.diff",
            lambda answer: [each["patch"].partition("\n@@")[2] for each in answer["files"]],
        ),
        Question(
            "Blame of 1,000 lines from 200 commits",
            f"blame?path={REPO}/{FILE}",
            ["blame", "--porcelain", "main", "--", FILE],
            None,  # Gitea's API has no blame.
            lambda answer: [each["commit"]["id"] for each in answer["ranges"]],
        ),
    ]


def commits() -> Iterator[seed.Files]:
    """One in 50 changes a line of the long file. The last rewrites a file in each directory."""

    def source(number: int) -> str:
        return "".join(f"{seed.text(number + line, 60)}\n" for line in range(20))

    lines = [f"{seed.text(number, 60)}\n" for number in range(LINES)]
    yield seed.usual_files() | {FILE: "".join(lines)}
    for number in range(COMMITS - 2):
        if number % 50:
            yield {f"{seed.directory_name(number)}/source.txt": source(number)}
        else:
            lines[number // 10] = f"{seed.text(LINES + number, 60)}\n"
            yield {FILE: "".join(lines)}
    yield {f"{seed.directory_name(n)}/source.txt": source(n) for n in range(seed.DIRECTORIES)}


def get_ms(port: int, token: str, address: str, must_have: str = "") -> float:
    async def step(connection: Connection, _: int) -> None:
        reply = await connection.request("GET", address)
        require(must_have.encode() in reply, f"{address} answered something else")

    return Load(port, token, step).times(CALLS).median_ms


def command_ms(repository: Git, command: list[str]) -> float:
    runs = sorted(milliseconds(lambda: repository(*command)) for _ in range(CALLS))
    return runs[CALLS // 2]

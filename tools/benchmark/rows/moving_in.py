"""Moving a project in: its push, and what that costs other writers."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

from tests.support import Git
from tools.benchmark import calls, seed
from tools.benchmark.bench import Bench
from tools.benchmark.load import milliseconds
from tools.benchmark.results import Result, require

COMMITS = 10_000
PAUSE_SECONDS = 0.02
MAX_DELAY_MS = 1000


def move_in(bench: Bench) -> Iterator[Result]:
    """Pushing 10,000 commits to a new directory, and the slowest write meanwhile."""
    slowest: list[float] = []
    numbers = count()

    def project() -> tuple[str, Git]:
        """Each is new, so that the server has none of its objects."""
        name = f"moved{next(numbers)}"
        commits = (
            {f"{seed.directory_name(n)}/f{n // 200 % 10}.txt": f"{name} {seed.text(n)}"}
            for n in range(COMMITS)
        )
        return name, seed.new_repository(bench.scratch(), name, commits)

    with bench.monotrunk(bench.usual_repository) as server:
        writes = calls.Creates(server)

        def ours() -> float:
            name, source = project()
            push = partial(source, "push", "--quiet", server.git_url(f"/project/{name}"), "main")
            with bench.profiled(server, "move-in"), ThreadPoolExecutor(1) as thread:
                running = thread.submit(milliseconds, push)
                slowest.append(max(writes.until(running.done, pause=PAUSE_SECONDS).latencies))
            root = bench.scratch().clone(
                server.git_url("/"), "root", "--bare", "--filter=blob:none"
            )
            copies = int(root("rev-list", "--count", "main", "--", f"project/{name}"))
            require(copies == COMMITS, f"the root has {copies} of the project's commits")
            return running.result()

        def stock() -> float:
            bare = bench.scratch()
            bare("init", "--quiet", "--bare")
            bare("config", "receive.fsckObjects", "true")
            return milliseconds(partial(project()[1], "push", "--quiet", bare.path, "main"))

        ms, stock_ms = bench.medians(ours, stock)
        writes.verify(bench)
    work = "Moving in 10,000 commits"
    yield Result(work, "ms", ms, "A push to a local bare repository, checked", stock_ms)
    yield Result(
        f"{work}: slowest other write",
        "ms",
        max(slowest) * 1000,
        "The bound",
        MAX_DELAY_MS,
        at_most=1,
    )

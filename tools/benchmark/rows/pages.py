"""The pages, against Gitea's, and their largest cases."""

import inspect
import statistics
import textwrap
from collections.abc import Iterator, Sequence

from tests.support import INGEST_TOKEN
from tests.transcripts.samples import ClaudeSession
from tools.benchmark import seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Connection, Load
from tools.benchmark.peers import GITEA_USER
from tools.benchmark.results import Result, require
from tools.benchmark.rows import provenance

MODULES = 20
COMMITS = 2000
ENTRIES = 20_000
FILE_BYTES = 5_000_000
CHANGED_FILES = 1000
EVENTS = 100_000
SOURCE = inspect.getsource(textwrap).encode("ascii", "replace").decode()


def pages(bench: Bench) -> Iterator[Result]:
    """A directory, a file and its blame in 2,000 commits, against Gitea. Neither is signed in."""
    # The pages are opened in a reader's order, so a blame's file has been coloured before.
    repository = seed.new_repository(bench.scratch(), "pages", _commits())
    repository("repack", "-adfq")
    directories = [seed.directory_name(number) for number in range(MODULES)]
    modules = [f"{each}/module.py" for each in directories]
    cases = [
        ("Page of a directory of 51 files", directories, "", "src", "f49.txt"),
        ("Page of a Python file of 500 lines", modules, "", "src", "TextWrapper"),
        ("Blame page of that file, from 100 commits", modules, "?view=blame", "blame", "Change 1"),
    ]
    with bench.monotrunk(repository) as server, bench.profiled(server, "pages"):
        ours = [
            _first_and_later(bench, server.port, [f"{REPO}/{each}{view}" for each in paths], word)
            for _, paths, view, _, word in cases
        ]
    with bench.gitea.running() as gitea:
        gitea.host("pages", repository)
        gitea.settle()
        for (work, paths, _, route, word), own in zip(cases, ours, strict=True):
            addresses = [f"/{GITEA_USER}/pages/{route}/branch/main/{each}" for each in paths]
            theirs = _first_and_later(bench, gitea.port, addresses, word)
            for when, mine, other in zip(("first view", "seen before"), own, theirs, strict=True):
                yield Result(f"{work}, {when}", "ms", mine, "Gitea", other, at_most=0.2)


def large_pages(bench: Bench) -> Iterator[Result]:
    """The first view of a page of something very large, signed in."""
    wide = {f"wide/{number}.txt": "" for number in range(ENTRIES)}
    long = {"long.py": SOURCE * (FILE_BYTES // len(SOURCE) + 1)}
    changed = {f"many/{n}.py": f"# {n}\n{SOURCE[:4000]}" for n in range(CHANGED_FILES)}
    repository = seed.new_repository(bench.scratch(), "large", [wide | long, changed])
    with bench.monotrunk(repository) as server:
        session, records = ClaudeSession(provenance.CLONE), list[object]()
        while len(records) < EVENTS:
            records += provenance.exchange(session, len(records))
        provenance.upload(server, records)
        provenance.settle(server)
        for work, address, word in (
            ("a directory of 20,000 entries", f"{REPO}/wide", "of 20,000"),
            ("a file of 5 MB", f"{REPO}/long.py", "TextWrapper"),
            ("a diff of 1,000 files", f"{REPO}?view=commit", "of 1,000"),
            ("a session of 100,000 events", "/-/sessions/1", "Later turns"),
            ("the end of that session", f"/-/sessions/1?turn={EVENTS}", "Earlier turns"),
        ):
            elapsed = _median_ms(server.port, INGEST_TOKEN, [address], word)
            yield Result(f"Page of {work}", "ms", elapsed, "The target", 1000, at_most=1)


def _commits() -> Iterator[seed.Files]:
    """Each marks one line of one module."""
    modules = [SOURCE.splitlines() for _ in range(MODULES)]
    names = [f"{seed.directory_name(number)}/module.py" for number in range(MODULES)]
    yield seed.usual_files() | dict.fromkeys(names, SOURCE)
    for number in range(1, COMMITS):
        lines = modules[number % MODULES]
        lines[number // MODULES * 4] += f"  # {number}"
        yield {names[number % MODULES]: "\n".join(lines) + "\n"}


def _first_and_later(
    bench: Bench, port: int, addresses: Sequence[str], word: str
) -> tuple[float, float]:
    first, *later = (
        _median_ms(port, "", addresses, word) for _ in range(bench.settings.rounds + 1)
    )
    return first, statistics.median(later)


def _median_ms(port: int, token: str, addresses: Sequence[str], word: str) -> float:
    async def step(connection: Connection, number: int) -> None:
        page = await connection.request("GET", addresses[number])
        require(word.encode() in page, f"{addresses[number]} shows something else")

    return Load(port, token, step).times(len(addresses)).median_ms

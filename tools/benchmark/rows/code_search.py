"""Code search, against the command that it stands for."""

from collections.abc import Iterable, Iterator
from functools import partial

import httpx

from tests.support import PUSH_TOKEN, Git, wait_until
from tools.benchmark import seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import milliseconds
from tools.benchmark.results import Result, require
from tools.benchmark.rows.git import has_settled

PARTS = 10
SETTLING_SECONDS = 300
# In the last file alone, so that every file has to be read.
NEEDLE = {"zz/last.txt": "A Needle_42 at the end\n"}
SEARCHES = {
    "a literal": ("Needle_42", {}, ["-F"]),
    "a literal in any case": ("needle_42", {"ignore_case": "true"}, ["-F", "-i"]),
    "a regular expression": (r"N\w+_\d+", {"regex": "true"}, ["-P"]),
}


def code_search(bench: Bench) -> Iterator[Result]:
    """A search through 100,000 files of 1 KB, against `git grep` in a bare clone."""
    parts = (seed.usual_files(f"part{n}/", first_number=n * 10_000) for n in range(PARTS))
    return measure(bench, parts)


def measure(bench: Bench, commits: Iterable[seed.Files]) -> Iterator[Result]:
    source = seed.new_repository(bench.scratch(), "source", [*commits, NEEDLE])
    with bench.monotrunk(source) as server:
        server.admin("compact")
        wait_until(lambda: has_settled(server), SETTLING_SECONDS)
        clone, client = bench.clone(server.git_url(REPO)), server.client(PUSH_TOKEN)
        for kind, (q, options, flags) in SEARCHES.items():
            searches = partial(_ours, client, q, options), partial(_theirs, clone, q, flags)
            with bench.profiled(server, "code-search"):
                ours, theirs = bench.medians(*(partial(milliseconds, each) for each in searches))
            yield Result(f"Code search for {kind}", "ms", ours, "`git grep`", theirs, at_most=1.5)


def _ours(client: httpx.Client, q: str, options: dict[str, str]) -> None:
    page = client.get("/api/v1/search/code", params={"q": q, "path": REPO, **options}).json()
    found = [each["path"].removeprefix(f"{REPO}/") for each in page["items"]]
    require(found == list(NEEDLE) and not page["truncated"], "the search missed its line")


def _theirs(clone: Git, q: str, flags: list[str]) -> None:
    found = clone("grep", "-I", "-n", *flags, "-e", q, "main", env={"LC_ALL": "C.UTF-8"})
    require(len(found.splitlines()) == 1, "git grep missed its line")

"""Git hosting, with the stock client."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from tests.support import Git, Server, wait_until
from tools.benchmark import calls, seed
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import milliseconds
from tools.benchmark.peers import git_daemon, git_http_backend
from tools.benchmark.results import Result, require

COMMITS = 10_000
PUSHERS = 16
FETCHES = 15
# More than one of 16 clients can push in a second on a small machine.
PUSHES_PER_SECOND = 25
# Fewer log entries than this are left uncompacted under the default settings.
QUIET_ROWS = 32
DAEMON = "`git daemon`, repacked"


def clone(bench: Bench) -> Iterator[Result]:
    """Cloning what was just pushed, against git daemon."""
    with bench.monotrunk(bench.usual_repository) as server:
        copy = _repacked_copy(bench, server)
        with git_daemon(copy) as peer_url, bench.profiled(server, "clone"):
            ours, theirs = clone_times(bench, copy, server.git_url(REPO), peer_url)
    yield Result("Clone, fresh", "ms", ours, DAEMON, theirs, at_most=1.25)


def repeated_clone(bench: Bench) -> Iterator[Result]:
    """The same clone again and again, as CI makes it, against git daemon."""
    with bench.monotrunk(bench.usual_repository) as server:
        copy, url = _repacked_copy(bench, server), server.git_url(REPO)
        with git_daemon(copy) as peer_url:
            for kind, options in (("whole", ()), ("`--depth=1`", ("--depth=1",))):
                for each in (url, peer_url) * 2:
                    _timed_clone(bench, each, *options)
                with bench.profiled(server, "repeated-clone"):
                    ours, theirs = clone_times(bench, copy, url, peer_url, *options)
                work = f"The same clone repeated, {kind}"
                yield Result(work, "ms", ours, DAEMON, theirs, at_most=0.7)


def history(bench: Bench) -> Iterator[Result]:
    """After 10,000 API commits: clone, fetch, stored bytes, and a start with an empty cache."""
    with bench.monotrunk(bench.usual_repository) as server:
        url, creates = server.git_url(REPO), calls.Creates(server)
        creates.times(COMMITS, clients=16)
        unsettled, _ = _timed_clone(bench, url)
        creates.verify(bench)
        copy = _repacked_copy(bench, server)
        wait_until(lambda: has_settled(server))
        with git_daemon(copy) as peer_url:
            with bench.profiled(server, "history-clone"):
                ours, theirs = clone_times(bench, copy, url, peer_url)
            figures = ("straight away", unsettled, 1.5), ("once compacted", ours, 1.25)
            for when, elapsed, target in figures:
                work = f"Clone after 10,000 API commits, {when}"
                yield Result(work, "ms", elapsed, DAEMON, theirs, at_most=target)

            our_clone, their_clone = bench.clone(url), bench.clone(peer_url)

            def our_fetch() -> float:
                creates.times(1)
                return calls.fetch_ms(our_clone, url)

            def their_fetch() -> float:
                copy("fetch", "--quiet", our_clone.path, "main:main")
                return calls.fetch_ms(their_clone, peer_url)

            with bench.profiled(server, "history-fetch"):
                ours, theirs = bench.medians(our_fetch, their_fetch, rounds=FETCHES)
            yield Result("Fetch of one commit", "ms", ours, DAEMON, theirs, at_most=2)

        yield from _stored_bytes(bench, server, copy)
        yield _start_up(bench, server)


def first_clone(bench: Bench) -> Iterator[Result]:
    """The first clone of a directory with 10,000 commits, which builds its history."""
    # A directory is cloned for the first time only once, so each round has one of its own.
    names = [f"lib{n}" for n in range(bench.settings.rounds)]
    commits = (
        {f"{name}/f{n % 50}.txt": f"{name} {seed.text(n, 100)}" for name in names}
        for n in range(COMMITS)
    )
    firsts, seconds = iter(names), iter(names)
    with bench.monotrunk(seed.new_repository(bench.scratch(), "long", commits)) as server:

        def clone_ms(name: str) -> float:
            elapsed, clone = _timed_clone(bench, server.git_url(f"{REPO}/{name}"))
            count = int(clone("rev-list", "--count", "main"))
            require(count == COMMITS, f"the directory's history has {count} commits")
            return elapsed

        with bench.profiled(server, "first-clone"):
            first, second = bench.medians(
                lambda: clone_ms(next(firsts)), lambda: clone_ms(next(seconds))
            )
    yield Result(
        "First clone of a directory with 10,000 commits", "ms", first, "Its second", second
    )


def push(bench: Bench) -> Iterator[Result]:
    """One-commit pushes from 16 clients, against Gitea and git http-backend."""
    names = [seed.directory_name(n) for n in range(PUSHERS)]
    commits = int(PUSHES_PER_SECOND * bench.seconds * bench.settings.rounds) + 1

    def rate(pushers: list[calls.Pusher]) -> float:
        (median,) = bench.medians(lambda: calls.push_rate(pushers, bench.seconds))
        for pusher in pushers:
            require(pusher.has_more, "a client ran out of commits")
            pusher.verify()
        return median

    with bench.monotrunk(bench.usual_repository) as server:
        urls = [server.git_url(f"{REPO}/{name}") for name in names]
        directories = [bench.clone(url) for url in urls]
        pushers = [calls.Pusher(bench, url, commits) for url in urls]
        with bench.profiled(server, "push"):
            ours = rate(pushers)
        last_files = (f"{n}/pushed{p.pushed - 1}.txt" for n, p in zip(names, pushers, strict=True))
        seed.require_files(bench.clone(server.git_url(REPO)), last_files)
    with bench.gitea.running() as gitea:
        urls = [gitea.host(name, source) for name, source in zip(names, directories, strict=True)]
        gitea.settle()
        theirs = rate([calls.Pusher(bench, url, commits) for url in urls])
    root = bench.scratch()
    for name, source in zip(names, directories, strict=True):
        root.clone(source.path, name, "--bare")
    with git_http_backend(root) as url:
        stock = rate([calls.Pusher(bench, f"{url}/{name}", commits) for name in names])
    work = "One-commit pushes, 16 clients"
    yield Result(work, "/s", ours, "Gitea, 16 repositories", theirs, at_least=20)
    yield Result(work, "/s", ours, "`git http-backend`, 16 repositories", stock)


def has_settled(server: Server) -> bool:
    """Whether the server's own compaction and bitmaps have caught up with a burst of writes."""
    entries = server.sql("SELECT object_key FROM git_log_entry")
    packs = sum(key is not None for (key,) in entries)
    bitmapped = list(server.data_dir.glob("cache/git/0/bitmaps/pack/*.pack"))
    return len(entries) - packs < QUIET_ROWS and len(bitmapped) == packs


def _repacked_copy(bench: Bench, server: Server) -> Git:
    copy = bench.clone(server.git_url(REPO))
    _repack(copy)
    return copy


def _repack(repository: Git) -> int:
    """Repacks from scratch, and returns the pack's size."""
    repository("repack", "-adfq")
    return sum(pack.stat().st_size for pack in repository.path.glob("objects/pack/*.pack"))


def _timed_clone(bench: Bench, url: str, *options: str) -> tuple[float, Git]:
    parent = bench.scratch()
    elapsed = milliseconds(lambda: parent.clone(url, "clone", "--bare", *options))
    return elapsed, Git(parent.path / "clone")


def clone_times(
    bench: Bench, expected: Git, our_url: str, peer_url: str, *options: str
) -> list[float]:
    def clone_ms(url: str) -> float:
        elapsed, clone = _timed_clone(bench, url, *options)
        require(clone.head() == expected.head(), "a clone has another tip")
        shutil.rmtree(clone.path)
        return elapsed

    return bench.medians(lambda: clone_ms(our_url), lambda: clone_ms(peer_url), rounds=5)


def _stored_bytes(bench: Bench, server: Server, copy: Git) -> Iterator[Result]:
    server.admin("compact")
    stored = server.sql("SELECT sum(size_bytes)::float FROM git_log_entry")[0][0] / 1e6
    work = "Packs stored after compaction"
    yield Result(work, "MB", stored, "A repacked clone of the directory", _repack(copy) / 1e6)
    # Each write also made a commit for every directory above, and those can be cloned too.
    for name, path in (("root", "/"), ("project", "/project")):
        copy("fetch", "--quiet", server.git_url(path), f"main:{name}")
    peer = "A repacked repository with its parents' histories too"
    yield Result(work, "MB", stored, peer, _repack(copy) / 1e6, at_most=1.5)


def _start_up(bench: Bench, server: Server) -> Result:
    def start_ms(cache: Path | None) -> float:
        bench.note_memory(server)
        server.stop()
        if cache:
            shutil.rmtree(cache)
        return milliseconds(lambda: calls.tree_reads(server.start()).times(1))

    cold, warm = bench.medians(lambda: start_ms(server.data_dir / "cache"), lambda: start_ms(None))
    return Result("Start to first listing, empty cache", "ms", cold, "With its cache", warm)

"""Git over SSH, against the same over HTTP."""

import random
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.support import Git
from tests.support.ssh import SshUser, ssh_url
from tools.benchmark import calls
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.load import Sample, milliseconds
from tools.benchmark.results import Result, require
from tools.benchmark.rows.interference import PAUSE_SECONDS

LARGE = "/project/large"
LARGE_FILES = 200
LARGE_FILE_BYTES = 1 << 20


def clone(bench: Bench) -> Iterator[Result]:
    """Cloning over SSH against HTTP, and listing a directory meanwhile."""
    large, chance = bench.scratch().init("large"), random.Random(0)
    # Noise does not compress, so Git is spared the attempt.
    large("config", "core.compression", "0")
    large("config", "pack.window", "0")
    large.commit({f"{n}.bin": chance.randbytes(LARGE_FILE_BYTES) for n in range(LARGE_FILES)})

    with bench.monotrunk(bench.usual_repository, form="private", ssh=True) as server:
        large("push", "--quiet", server.git_url(LARGE), "main")
        git = SshUser(bench.lab.new_directory()).join(server).git(bench.scratch())

        def clone_ms(source: Git, url: str) -> float:
            elapsed = milliseconds(lambda: git.clone(url, "clone", "--bare"))
            require(Git(git.path / "clone").head() == source.head(), "a clone has another tip")
            shutil.rmtree(git.path / "clone")
            return elapsed

        def both(source: Git, path: str) -> list[Callable[[], float]]:
            urls = ssh_url(server, path), server.git_url(path)
            return [partial(clone_ms, source, url) for url in urls]

        def reads_during(work: Callable[[], float]) -> Sample:
            with ThreadPoolExecutor(1) as thread:
                running = thread.submit(work)
                sample = calls.tree_reads(server).until(running.done, pause=PAUSE_SECONDS)
                running.result()
            return sample

        with bench.profiled(server, "ssh-clone"):
            for work, clones in (
                ("Clone over SSH", both(bench.usual_repository, REPO)),
                ("Clone of 200 MB over SSH", both(large, LARGE)),
            ):
                ours, theirs = bench.medians(*clones, rounds=5)
                yield Result(work, "ms", ours, "Over HTTP", theirs, at_most=1.5)
        over_ssh, over_http = map(reads_during, both(large, LARGE))

    work, peer = "`GET /tree` during that clone", "During one over HTTP"
    yield Result(f"{work}, median", "ms", over_ssh.median_ms, peer, over_http.median_ms)
    slowest, slowest_http = (max(each.latencies) * 1000 for each in (over_ssh, over_http))
    yield Result(f"{work}, slowest", "ms", slowest, peer, slowest_http)

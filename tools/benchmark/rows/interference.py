"""Whether big writes hold up small reads."""

import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from tools.benchmark import calls, seed
from tools.benchmark.bench import Bench
from tools.benchmark.load import Sample
from tools.benchmark.results import Result, require

PUSH_FILES = 200
PUSH_FILE_BYTES = 1 << 20
BIG_EVENT_BYTES = 100_000
BIG_BATCHES = 5
# Without a pause, the many reads between two stalls would hide them in any percentile.
PAUSE_SECONDS = 0.01


def busy_reads(bench: Bench) -> Iterator[Result]:
    """Listing a directory during a 200 MB push and during 50 MB event batches."""
    source = bench.scratch().init("large")
    # Noise does not compress, so Git is spared the attempt.
    source("config", "core.compression", "0")
    source("config", "pack.window", "0")
    chance = random.Random(0)
    tip = source.commit({f"{n}.bin": chance.randbytes(PUSH_FILE_BYTES) for n in range(PUSH_FILES)})

    with bench.monotrunk(bench.usual_repository) as server:
        reads, url = calls.tree_reads(server), server.git_url("/project/large")
        batches = calls.EventBatches(server, 1, BIG_EVENT_BYTES)

        def reads_during(name: str, work: Callable[[], object]) -> Sample:
            with bench.profiled(server, f"busy-reads-{name}"), ThreadPoolExecutor(1) as thread:
                running = thread.submit(work)
                sample = reads.until(running.done, pause=PAUSE_SECONDS)
                running.result()
            return sample

        reads.times(seed.DIRECTORIES)
        idle = reads_during("idle", lambda: time.sleep(bench.seconds))
        busy = {
            "a 200 MB push": reads_during("push", lambda: source("push", "--quiet", url, "main")),
            "50 MB event batches": reads_during("events", lambda: batches.times(BIG_BATCHES)),
        }
        require(tip in source("ls-remote", url), "the large push did not land")
        batches.verify()

    for name, sample in busy.items():
        work = f"`GET /tree` during {name}"
        yield Result(f"{work}, median", "ms", sample.median_ms, "When idle", idle.median_ms)
        slowest, idle_slowest = (max(each.latencies) * 1000 for each in (sample, idle))
        yield Result(f"{work}, slowest", "ms", slowest, "When idle", idle_slowest)

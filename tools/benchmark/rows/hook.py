"""How long an agent waits for its hook."""

import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator

from tests.support import INGEST_TOKEN, wait_until
from tests.support.environment import clean_environment
from tests.support.server import MONOTRUNK
from tests.transcripts.samples import ClaudeSession, jsonl
from tools.benchmark.bench import REPO, Bench
from tools.benchmark.results import Result, require

BUDGET_MS = 150
FIRINGS = 20
# Turns are seconds apart, so a hook does not compete with the upload that the last one started.
SECONDS_BETWEEN = 0.5


def hook(bench: Bench) -> Iterator[Result]:
    """The installed command, run through the shell until it has exited and closed its pipes."""
    with bench.monotrunk() as server:
        home, clone = bench.lab.new_directory(), bench.scratch().init("clone")
        clone("remote", "add", "origin", server.git_url(REPO))
        environment = clean_environment(home) | {
            "MONOTRUNK_SERVER": server.url,
            "MONOTRUNK_INGEST_TOKEN": INGEST_TOKEN,
        }

        def run(*command: str, told: str = "") -> str:
            return subprocess.run(
                command, env=environment, input=told, capture_output=True, text=True, check=True
            ).stdout

        run(*MONOTRUNK, "capture", "install", "--agent=claude-code")
        settings = json.loads((home / ".claude/settings.json").read_text())
        command = settings["hooks"]["Stop"][0]["hooks"][0]["command"]
        transcript = home / "session.jsonl"
        transcript.write_bytes(jsonl(*ClaudeSession(clone.path).story()))
        told = json.dumps({"cwd": str(clone.path), "transcript_path": str(transcript)})
        times = []
        for _ in range(FIRINGS):
            start = time.perf_counter()
            run("sh", "-c", command, told=told)
            times.append((time.perf_counter() - start) * 1000)
            time.sleep(SECONDS_BETWEEN)
        wait_until(lambda: not any(home.rglob("*.new")), 120)
        require(json.loads(run(*MONOTRUNK, "capture", "list", "--json")), "no session arrived")
        shutil.rmtree(home)
    for kind, figure in (("median", statistics.median(times)), ("slowest", max(times))):
        work = f"An agent's hook, {kind} of {FIRINGS}"
        yield Result(work, "ms", figure, "The budget", BUDGET_MS, at_most=1)

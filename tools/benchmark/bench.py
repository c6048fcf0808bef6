"""What every row works with: fresh servers, the peers, and the rules of a measurement."""

import re
import signal
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from tests.support import Git, Lab, Server
from tests.support.postgres import run_sql
from tools.benchmark import seed
from tools.benchmark.load import Load
from tools.benchmark.peers import Gitea

REPO = "/project/bench"
_TURNS_PER_ROUND = 8
PROFILE_SUFFIXES = {"flamegraph": "svg", "raw": "txt", "speedscope": "json"}


@dataclass(frozen=True)
class Settings:
    seconds: float
    rounds: int
    workers: int
    profile: Path | None
    profile_format: str


class Bench:
    def __init__(self, lab: Lab, settings: Settings) -> None:
        self.lab = lab
        self.settings = settings
        self.seconds = settings.seconds
        self.peak_megabytes = 0.0
        """The most that any one server process has had resident since this was last reset."""

    @cached_property
    def gitea(self) -> Gitea:
        return Gitea(self.lab)

    @cached_property
    def usual_repository(self) -> Git:
        return seed.new_repository(self.scratch(), "usual", [seed.usual_files()])

    def scratch(self) -> Git:
        return Git(self.lab.new_directory())

    def clone(self, url: str) -> Git:
        """A bare one, so that the client's checkout does not drown out the server's work."""
        clone: Git = self.scratch().clone(url, "clone", "--bare")
        return clone

    @contextmanager
    def monotrunk(
        self,
        content: Git | None = None,
        form: str = "token",
        config: object = None,
        ssh: bool = False,
    ) -> Iterator[Server]:
        """A new installation with the default settings or `config`, and `content` at `REPO`."""
        with self.lab.server(config, form=form, workers=self.settings.workers, ssh=ssh) as server:
            if content:
                content("push", "--quiet", server.git_url(REPO), "main")
            yield server
            self.note_memory(server)
        # Otherwise autovacuum would work on it while the next row is measured.
        database = server.database_url.rpartition("/")[2].partition("?")[0]
        run_sql(self.lab.postgres.url(), f"DROP DATABASE {database} WITH (FORCE)")

    def note_memory(self, server: Server) -> None:
        for pid in _python_processes(server.process.pid):
            peak = re.findall(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
            self.peak_megabytes = max(self.peak_megabytes, int(peak[0]) * 1024 / 1e6)

    def medians(self, *contestants: Callable[[], float], rounds: int = 0) -> list[float]:
        """Each one's median figure. They take turns, so a slow moment falls on all alike."""
        run_sql(self.lab.postgres.url(), "CHECKPOINT")
        figures = [
            [measure() for measure in contestants] for _ in range(rounds or self.settings.rounds)
        ]
        return [statistics.median(column) for column in zip(*figures, strict=True)]

    def rate(self, load: Load, clients: int) -> float:
        return self.medians(lambda: load.for_seconds(self.seconds, clients).rate)[0]

    def rates_in_short_turns(self, clients: int, *loads: Load) -> list[float]:
        """Long turns would favour the first: directories fill, and compaction follows a burst."""

        def rate(load: Load) -> float:
            return load.for_seconds(self.seconds / _TURNS_PER_ROUND, clients).rate

        turns = (partial(rate, load) for load in loads)
        return self.medians(*turns, rounds=self.settings.rounds * _TURNS_PER_ROUND)

    @contextmanager
    def profiled(self, server: Server, name: str) -> Iterator[None]:
        """Has py-spy sample the server meanwhile, if profiles were asked for."""
        folder, form = self.settings.profile, self.settings.profile_format
        if folder is None:
            yield
            return
        folder.mkdir(parents=True, exist_ok=True)
        command = [
            *(str(Path(sys.executable).with_name("py-spy")), "record", "--nonblocking"),
            *(f"--pid={server.process.pid}", "--rate=200", f"--format={form}"),
            f"--output={folder / name}.{PROFILE_SUFFIXES[form]}",
            *(["--subprocesses"] if self.settings.workers > 1 else []),
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as spy:
            assert spy.stdout
            spy.stdout.readline()  # It has attached.
            try:
                yield
            finally:
                spy.send_signal(signal.SIGINT)
                spy.communicate()


def _python_processes(pid: int) -> Iterator[int]:
    """The server and its workers, without the Git processes that they start."""
    yield pid
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with suppress(FileNotFoundError):
            if Path(f"/proc/{child}/exe").samefile(sys.executable):
                yield int(child)

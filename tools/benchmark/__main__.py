"""The command line."""

import os
import re
import sys
import time
import traceback
from pathlib import Path
from typing import Any

import click

from tests.support import open_lab
from tests.support.postgres import run_sql
from tools.benchmark.bench import PROFILE_SUFFIXES, Bench, Settings
from tools.benchmark.results import Result, markdown_table, require
from tools.benchmark.rows import ROWS

MEMORY_BUDGET_MEGABYTES = 300
ROW_LIST = "\b\nRows:\n" + "\n".join(f"  {name:16}{row.__doc__}" for name, row in ROWS.items())


@click.command(epilog=ROW_LIST, context_settings={"show_default": True})
@click.argument("names", metavar="[ROW]...", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--seconds", type=click.FloatRange(min=0.1), default=2.0, help="Length of a round.")
@click.option("--rounds", type=click.IntRange(min=1), default=3, help="Rounds behind a median.")
@click.option("--workers", type=click.IntRange(min=1), default=1, help="monotrunk's processes.")
@click.option(
    "--profile",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Write py-spy's profile of the server during each measurement into this folder.",
)
@click.option("--profile-format", type=click.Choice(list(PROFILE_SUFFIXES)), default="flamegraph")
def main(names: tuple[str, ...], **options: Any) -> None:
    """Measure monotrunk beside its peers, and print a Markdown table of medians and ratios.

    With no ROW, all of them run. The exit status is 1 if some work turns out not to be done.
    """
    results: list[Result] = []
    peaks: dict[str, float] = {}
    failed = []
    with open_lab() as lab:
        bench = Bench(lab, Settings(**options))
        conditions = _conditions(bench)
        for name in names or ROWS:
            start, bench.peak_megabytes = time.monotonic(), 0
            try:
                # Figures count only once the row has ended, since its checks may come last.
                row_results = list(ROWS[name](bench))
            except Exception:
                traceback.print_exc()
                failed.append(name)
                continue
            results += row_results
            peaks[name] = bench.peak_megabytes
            elapsed = time.monotonic() - start
            click.echo(f"{name}: {elapsed:.0f} s, at most {peaks[name]:.0f} MB resident", err=True)
            for result in row_results:
                click.echo(f"  {' | '.join(result.cells())}", err=True)

    if peaks:
        hungriest = max(peaks, key=lambda name: peaks[name])
        work = f"Peak resident memory of a worker (in `{hungriest}`)"
        results.append(
            Result(work, "MB", peaks[hungriest], "The budget", MEMORY_BUDGET_MEGABYTES, at_most=1)
        )
    click.echo(f"{markdown_table(results)}\n\n{conditions}")
    if failed:
        raise click.ClickException(f"These rows failed: {', '.join(failed)}.")


def _conditions(bench: Bench) -> str:
    def setting(name: str) -> str:
        return str(run_sql(bench.lab.postgres.url(), f"SHOW {name}")[0][0])

    require(setting("fsync") == setting("synchronous_commit") == "on", "commits are not durable")
    models = re.findall(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    settings = bench.settings
    return (
        f"{os.cpu_count()} cores of {models[0] if models else os.uname().machine}, "
        f"{memory:.0f} GiB; Python {sys.version.split()[0]}, "
        f"PostgreSQL {setting('server_version').split()[0]} with fsync on, "
        f"Git {bench.scratch()('--version').split()[2]}; "
        f"--workers={settings.workers} --rounds={settings.rounds} --seconds={settings.seconds:g}."
    )


main(prog_name="tools/bench")

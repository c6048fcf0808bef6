import argparse
import math
import multiprocessing
import shutil
import sys
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.reliability.chaos.faults import CLUSTER_FAULTS, FAULTS
from tests.reliability.chaos.run import PAUSE_SECONDS, Report, run_chaos
from tests.support import open_lab

KINDS = {fault.__name__: fault for fault in FAULTS + CLUSTER_FAULTS}


def main():
    options = parse_options()
    # A process each, since a cluster moves its thread into a network namespace.
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(options.clusters, context) as pool:
        reports = list(pool.map(partial(run_cluster, options), range(options.clusters)))
    if not all(reports):
        sys.exit(f"FAILED in {reports.count(None)} of {len(reports)} clusters.")
    report = sum(reports, Report())
    for title, counts in [("Faults", report.faults), ("Acknowledged", report.acknowledged)]:
        print(f"{title}: {counts.total()} ({', '.join(f'{n} {k}' for k, n in counts.items())})")
    for detail, count in report.details.items():
        print(f"{detail.capitalize()}: {count}")
    print(f"Attempts that an outage interrupted: {report.interrupted}")
    print("Nothing acknowledged was lost or applied twice, on either node or in the last backup.")


def parse_options():
    parser = argparse.ArgumentParser("tools/chaos", description=run_chaos.__doc__)
    add = parser.add_argument
    add("--faults", type=int, default=200, help="how many to inject (200)")
    add("--minutes", type=float, default=math.inf, help="inject none after this")
    add("--seed", type=int, default=1, help="decides their order and targets (1)")
    add("--only", nargs="+", choices=KINDS, default=KINDS, metavar="KIND", help="of: %(choices)s")
    add("--clusters", type=int, default=1, help="share them among this many, run at once (1)")
    add("--pause", type=float, default=PAUSE_SECONDS, help="clients' seconds of rest (%(default)s)")
    return parser.parse_args()


def run_cluster(options, index):
    """Its report, or None if it failed. Each has the seed after that of the one before."""
    seed, share = options.seed + index, len(range(index, options.faults, options.clusters))
    kinds = [KINDS[name] for name in options.only]
    say = partial(print, *[f"seed {seed}:"] * (options.clusters > 1), flush=True)
    with open_lab() as lab:
        try:
            return run_chaos(lab, share, seed, say, kinds, options.pause, options.minutes)
        except Exception:
            kept = Path(tempfile.mkdtemp(prefix="monotrunk-chaos-"))
            for log in lab.directory.glob("*/*.log"):
                shutil.copy(log, kept / f"{log.parent.name}-{log.name}")
            say(f"{traceback.format_exc()}FAILED. The logs are in {kept}.")
            return None


main()

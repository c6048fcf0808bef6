import argparse
import math
import shutil
import tempfile
from pathlib import Path

from tests.reliability.chaos.faults import CLUSTER_FAULTS, FAULTS
from tests.reliability.chaos.run import run_chaos
from tests.support import open_lab


def main():
    parser = argparse.ArgumentParser("tools/chaos", description=run_chaos.__doc__)
    parser.add_argument("--faults", type=int, default=200, help="how many to inject (200)")
    parser.add_argument("--minutes", type=float, default=math.inf, help="inject none after this")
    parser.add_argument("--seed", type=int, default=1, help="decides their order and targets (1)")
    kinds = {fault.__name__: fault for fault in FAULTS + CLUSTER_FAULTS}
    parser.add_argument(
        "--only", nargs="+", choices=kinds, default=kinds, metavar="KIND", help="of: %(choices)s"
    )
    options = parser.parse_args()
    chosen = [kinds[name] for name in options.only]
    with open_lab() as lab:
        try:
            report = run_chaos(
                lab, options.faults, options.seed, print, chosen, minutes=options.minutes
            )
        except Exception:
            kept = Path(tempfile.mkdtemp(prefix="monotrunk-chaos-"))
            for log in lab.directory.glob("*/*.log"):
                shutil.copy(log, kept / f"{log.parent.name}-{log.name}")
            print(f"FAILED. The logs are in {kept}.")
            raise
    for title, counts in [("Faults", report.faults), ("Acknowledged", report.acknowledged)]:
        print(f"{title}: {counts.total()} ({', '.join(f'{n} {k}' for k, n in counts.items())})")
    for detail, count in report.details.items():
        print(f"{detail.capitalize()}: {count}")
    print(f"Attempts that an outage interrupted: {report.interrupted}")
    print("Nothing acknowledged was lost or applied twice, on either node or in the last backup.")


main()

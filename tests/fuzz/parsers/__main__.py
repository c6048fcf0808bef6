import argparse
import random
import sys
import time
import traceback

from tests.fuzz.parsers.targets import TARGETS, open_target, try_examples
from tests.support import open_lab

_EXAMPLES_PER_ROUND = 300


def main():
    description = "Fuzzes the parsers, and prints the smallest input that breaks each."
    parser = argparse.ArgumentParser("tools/fuzz-parsers", description=description)
    parser.add_argument("--seconds", type=float, default=600, help="for each parser (600)")
    parser.add_argument("--seed", type=int, default=1, help="decides the inputs (1)")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=TARGETS,
        default=TARGETS,
        metavar="NAME",
        help="of: %(choices)s",
    )
    options = parser.parse_args()
    with open_lab(shortcuts=True) as lab:
        failed = [name for name in options.only if not _holds(name, lab, options)]
    sys.exit(f"FAILED: {', '.join(failed)}" if failed else 0)


def _holds(name, lab, options):
    seeds, examples = random.Random(options.seed), 0
    with open_target(name, lab) as target:
        deadline = time.monotonic() + options.seconds
        try:
            while time.monotonic() < deadline:
                examples += try_examples(target, _EXAMPLES_PER_ROUND, seeds.getrandbits(64))
        except Exception:
            traceback.print_exc(file=sys.stdout)
            print(f"{name}: FAILED")
            return False
    print(f"{name}: {examples:,} inputs, no finding")
    return True


main()

"""Measures how far a 1 GiB push and clone raise a server's memory. Too slow for the suite.

Run it with `python -m tests.reliability.large_push`, on Linux and with MinIO on the PATH.
"""

import os
import re
from pathlib import Path

from tests.support import Git, open_lab

MIB = 1024 * 1024


def megabytes(server, field):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) * 1024 / 1e6


def main():
    with open_lab() as lab:
        git = Git(lab.new_directory())
        origin = git.init("origin")
        origin("config", "core.compression", "0")
        origin("config", "pack.window", "0")
        for number in range(512):
            (origin.path / f"small-{number}").write_bytes(os.urandom(MIB))
        commit = origin.commit({"large": os.urandom(512 * MIB)})

        pushed_to = lab.server({"object_storage": lab.new_minio().new_bucket()})
        cloned_from = lab.server(beside=pushed_to)
        before = {node: megabytes(node, "VmRSS") for node in (pushed_to, cloned_from)}
        origin("push", pushed_to.git_url("/project/large"), "main", timeout=3600)
        for name, node in [("push and clone", pushed_to), ("clone on a second node", cloned_from)]:
            git("clone", "--bare", node.git_url("/project/large"), name, timeout=3600)
            assert Git(git.path / name).head() == commit
            peak = megabytes(node, "VmHWM")
            print(f"{name}: {before[node]:.0f} MB before, peak +{peak - before[node]:.0f} MB")


if __name__ == "__main__":
    main()

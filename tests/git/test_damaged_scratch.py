"""A pack that is damaged between its download and its indexing, in the middle of a compaction."""

import random
import shutil

import pytest

from tests.monorepo.api import Api
from tests.monorepo.repositories import clone, publish

# Stands in for git, and moves `decoy` over the first pack that is to be indexed in place.
SABOTEUR = """#!/bin/sh
if [ "$1" = index-pack ] && [ -f "$2" ] && [ -f "{decoy}" ]; then mv "{decoy}" "$2"; fi
exec "{git}" "$@"
"""


@pytest.mark.parametrize("is_valid", [False, True], ids=["rubbish", "another pack"])
def test_compaction_fetches_it_again(make_server, git, tmp_path, is_valid):
    api = Api(make_server({"git": {"compact_after_entries": 100_000}}))
    origin = publish(git, api, "/project/a", {"large": random.Random(0).randbytes(400_000)})
    decoy, saboteur = tmp_path / "decoy", tmp_path / "bin" / "git"
    other = origin.run("pack-objects", "--stdout", input=f"{origin.head()}\n".encode(), text=False)
    decoy.write_bytes(other.stdout if is_valid else bytes(1000))
    saboteur.parent.mkdir()
    saboteur.write_text(SABOTEUR.format(decoy=decoy, git=shutil.which("git")))
    saboteur.chmod(0o755)
    server = api.server
    server.stop()
    server.environment["PATH"] = f"{saboteur.parent}:{server.environment['PATH']}"

    server.admin("compact")

    assert not decoy.exists()
    shutil.rmtree(server.data_dir / "cache")
    server.admin("check")
    server.start()
    assert clone(git, api, "/project/a").head() == origin.head()

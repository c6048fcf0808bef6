"""A search of more files than anyone could read ends, and keeps what it found."""

import pytest

from monotrunk.git.checksums import Checksums
from monotrunk.git.grep import FileLine, Pattern, grep
from monotrunk.git.objects import BLOB, GitObject
from monotrunk.git.packs import write_pack
from monotrunk.git.process import Git, Priority
from monotrunk.git.tree import DIRECTORY_MODE, EMPTY_TREE, FILE_MODE, Entry
from monotrunk.git.workspace import Workspace

pytestmark = pytest.mark.anyio

START = FileLine(b"", 0)


@pytest.fixture
async def endless(tmp_path):
    """A workspace, and a tree in it of one file of needles and then 2**40 of hay."""
    needles, hay = (GitObject.of(BLOB, text) for text in (b"needle\n" * 2000, b"hay\n"))
    trees = [EMPTY_TREE.with_entry(b"f", Entry(FILE_MODE, hay.oid))]
    for _ in range(40):
        below = Entry(DIRECTORY_MODE, trees[-1].oid)
        trees.append(EMPTY_TREE.with_entry(b"x", below).with_entry(b"y", below))
    trees.append(trees[-1].with_entry(b"a", Entry(FILE_MODE, needles.oid)))
    workspace = Workspace(Git(1), tmp_path, Checksums(), Priority.REQUEST)
    await workspace.index_pack(write_pack([needles, hay, *(each.stored for each in trees)]))
    return workspace, trees[-1].oid


async def test_it_stops_when_it_has_enough(endless):
    found, is_cut = await grep(*endless, Pattern("hay"), START, 3, seconds=60)
    assert (len(found), is_cut) == (3, False)


async def test_at_its_deadline_it_says_so(endless):
    found, is_cut = await grep(*endless, Pattern("needle"), START, 5000, seconds=2)
    assert is_cut and found
    assert [each.position for each in found] == [(b"a", n + 1) for n in range(len(found))]

"""Walks, patches and blame at their deadlines and caps."""

import pytest

from monotrunk.git import blame, deadlines, patches, process, walks
from monotrunk.git.checksums import Checksums
from monotrunk.git.objects import EMPTY_TREE_ID
from monotrunk.git.workspace import Workspace
from tests.support import Git

pytestmark = pytest.mark.anyio

ODD = 'é\t"x"'


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    repository = Git(tmp_path_factory.mktemp("source")).init("source")
    lines = "".join(f"-line {number}\n" for number in range(20))
    repository.commit({ODD: lines, "image": b"\0", "b": "+b\n"})
    repository.commit({ODD: None, "moved": "new\n" + lines})
    return repository


@pytest.fixture
async def workspace(tmp_path, source):
    workspace = Workspace(process.Git(1), tmp_path, Checksums(), process.Priority.REQUEST)
    workspace.borrow_first(source.path / ".git" / "objects")
    return workspace


async def test_blame_tells_where_the_lines_first_stood(workspace, source):
    tip, first = source("rev-list", "HEAD").split()
    hunks = await blame.blame(workspace, tip, b"moved")
    assert hunks == ([(1, 1, tip, b"moved", 1), (2, 20, first, ODD.encode(), 1)], False)


async def test_the_deadline_cuts_an_answer_short(workspace, source, monkeypatch):
    monkeypatch.setattr(deadlines, "SECONDS", 0)
    tip = source.head()
    assert (await walks.changes(workspace, [tip], [], 9)).is_late
    assert (await walks.file_changes(workspace, tip, b"moved", bool, 9)).is_late
    assert (await patches.patches(workspace, EMPTY_TREE_ID, tip, [])).is_cut
    assert (await blame.blame(workspace, tip, b"moved")).is_cut


async def test_patches_do_not_depend_on_how_the_output_arrives(workspace, source, monkeypatch):
    whole = await patches.patches(workspace, EMPTY_TREE_ID, source.head(), [])
    assert [(each.additions, each.deletions) for each in whole.files] == [(1, 0), (0, 0), (21, 0)]

    async def bytewise(child):
        while byte := await child.stdout.read(1):
            yield byte

    monkeypatch.setattr(process.Child, "gathered_chunks", bytewise)
    assert await patches.patches(workspace, EMPTY_TREE_ID, source.head(), []) == whole


async def test_files_and_patches_are_capped(workspace, source, monkeypatch):
    monkeypatch.setattr(patches, "MAX_TOTAL_BYTES", 300)
    files, is_cut = await patches.patches(workspace, EMPTY_TREE_ID, source.head(), [])
    assert (bool(files[0].text), files[2].text, files[2].additions, is_cut) == (
        True,
        None,
        21,
        True,
    )
    monkeypatch.setattr(patches, "MAX_FILES", 1)
    assert await patches.patches(workspace, EMPTY_TREE_ID, source.head(), []) == (files[:1], True)

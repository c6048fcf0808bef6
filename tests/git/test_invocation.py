"""No text from a request can become an option of Git's, and no command runs or talks for ever."""

import pytest

from monotrunk.errors import Unavailable
from monotrunk.git.checksums import Checksums
from monotrunk.git.invocation import git
from monotrunk.git.objects import BLOB, GitObject
from monotrunk.git.packs import write_pack
from monotrunk.git.process import Git, OutputTooLarge, Priority
from monotrunk.git.workspace import Workspace

pytestmark = pytest.mark.anyio

LARGE = GitObject.of(BLOB, bytes(8_000_000))


@pytest.fixture
async def workspace(tmp_path):
    workspace = Workspace(Git(1), tmp_path, Checksums(), Priority.REQUEST)
    await workspace.index_pack(write_pack([LARGE]))
    return workspace


def test_operands_and_paths_come_after_the_options_have_ended():
    made = git("rev-list", "--count", operands=["main"], paths=["--output=x"])
    assert made.arguments == ("rev-list", "--count", "--end-of-options", "main", "--", "--output=x")


def test_an_operand_cannot_pass_for_an_option_or_stand_among_them():
    with pytest.raises(ValueError, match="looks like an option"):
        git("index-pack", operands=["--stdin"])
    with pytest.raises(ValueError, match="given as an option"):
        git("rev-list", "main")


async def test_output_is_capped(workspace):
    async with workspace.spawn(git("cat-file", operands=["blob", LARGE.oid])) as child:
        with pytest.raises(OutputTooLarge):
            await child.read(len(LARGE.data) - 1)


async def test_a_command_is_killed_at_its_deadline(workspace):
    """Its output is not read, so it cannot end by itself."""
    slow = git("cat-file", operands=["blob", LARGE.oid], seconds=0.05)
    async with workspace.spawn(slow) as child:
        with pytest.raises(Unavailable, match="took too long"):
            await child.finish()


async def test_a_directory_that_is_used_again_keeps_nothing_of_its_last_user(workspace):
    def listing(path):
        return {
            each.relative_to(path): each.is_dir() or each.read_bytes() for each in path.rglob("*")
        }

    workspace.set_attributes("* -diff")
    again = Workspace(Git(1), workspace.path, Checksums(), Priority.REQUEST)
    clean = listing(again.path)
    assert await again.describe([LARGE.oid]) == [None]
    assert sorted(map(str, clean)) == ["HEAD", "config", "objects", "objects/pack", "refs"]
    again.set_refs({"refs/heads/secret": LARGE.oid}, "refs/heads/secret")
    assert listing(Workspace(Git(1), again.path, Checksums(), Priority.REQUEST).path) == clean

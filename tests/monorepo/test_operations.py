"""The operations, called as a page or SSH would call them: with a caller and no request."""

import dataclasses
import random
from contextlib import asynccontextmanager

import pytest

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.config import parse_config
from monotrunk.git import subsets
from monotrunk.monorepo.edits import entries, provision, save
from monotrunk.monorepo.history import reads
from monotrunk.monorepo.imports import removal
from monotrunk.monorepo.review import discussion, opening
from monotrunk.monorepo.review import operations as review
from monotrunk.monorepo.service import open_monorepo
from monotrunk.monorepo.tags import operations as tags
from monotrunk.monorepo.transport import advertising, fetching, receiving
from monotrunk.storage.resources import open_resources
from monotrunk.web.budget import BodyBudget, Spool
from monotrunk.web.errors import ApiError, BodyTooLarge
from monotrunk.web.paging import PageRequest
from tests.monorepo.api import UNKNOWN_ID, ok, refusal
from tests.monorepo.repositories import unique

pytestmark = pytest.mark.anyio

TESTER = Caller("tester", uses_code=True)
ENTRY = {"path": "/doc", "name": "a", "is_directory": True}
MOVE = {"from_path": "/doc", "from_name": "a", "to_path": "/doc", "to_name": "b"}
LINK = "AAAAAAAA"


@asynccontextmanager
async def beside(api, directory):
    """The monorepo that `api` serves, opened in this process."""
    config = parse_config(api.server.config, directory)
    async with (
        open_resources(config) as stores,
        open_monorepo(config, stores.database, stores.objects) as monorepo,
    ):
        yield monorepo


async def stream(*chunks):
    for chunk in chunks:
        yield chunk


async def enter(context):
    async with context:
        pass


def new_spool():
    return Spool(BodyBudget().with_token)


async def test_every_operation_refuses_a_stranger_by_itself(private_review, tmp_path):
    async with beside(private_review, tmp_path) as monorepo:
        who = monorepo, ANONYMOUS
        for operation, *values in [
            (reads.read_directory, "/"),
            (lambda *given: enter(reads.open_file(*given)), "/doc/a"),
            (lambda *given: enter(reads.open_raw_blob(*given)), "/", UNKNOWN_ID),
            (reads.read_raw_tree, "/"),
            (entries.create_entry, ENTRY),
            (entries.delete_entry, ENTRY),
            (entries.move_entry, MOVE),
            (save.save_file, {"path": "/doc/a", "content": "", "commit_message": "m"}),
            (provision.provision_path, "/doc/a"),
            (tags.create_tag, {"name": "v1"}),
            (tags.list_tags, "/", 1, 10),
            (tags.get_tag, "/", "v1"),
            (tags.delete_tag, "/", "v1"),
            (removal.remove_import_repo, "/third-party/a"),
            (review.list_change_lists, {"status": "all", "asc": True}, 1, 10),
            (review.get_change_list, LINK),
            (review.list_changed_files, LINK),
            (review.list_diffs, LINK, 1, 10),
            (review.merge_change_list, LINK),
            (opening.close_change_list, LINK),
            (opening.reopen_change_list, LINK),
            (opening.open_change_list, {"path": "/doc", "branch": "b", "title": "t"}),
            (discussion.approve, LINK, "0" * 40),
            (discussion.add_comment, LINK, {"body": "text"}),
            (discussion.list_comments, LINK, PageRequest()),
            (advertising.advertise, "/doc", "git-upload-pack", 2),
            (advertising.advertise, "/doc", "git-receive-pack", 0),
            (lambda *given: enter(fetching.fetch(*given)), "/doc", 2, stream(), new_spool()),
            (receiving.receive, "/doc", stream()),
        ]:
            with pytest.raises(ApiError, match="authentication required"):
                await operation(*who, *values)


async def test_a_file_is_written_read_and_fetched_without_http(trunk, place, tmp_path):
    async with beside(trunk, tmp_path) as monorepo:
        entry = {"path": place, "name": "a.txt", "is_directory": False, "content": "text\n"}
        created = await entries.create_entry(monorepo, TESTER, entry)
        async with reads.open_file(monorepo, TESTER, created["path"]) as file:
            assert [chunk async for chunk in file.blob.chunks] == [b"text\n"]
        await advertising.advertise(monorepo, TESTER, f"{place}.git", "git-upload-pack", 0)
        sent = stream(f"0032want {trunk.tip(place)}\n".encode(), b"00000009done\n")
        with new_spool() as spool:
            async with fetching.fetch(monorepo, TESTER, place, 0, sent, spool) as answer:
                assert b"".join([chunk async for chunk in answer]).startswith(b"0008NAK\nPACK")


async def test_the_transport_limits_a_stream_by_itself(trunk, tmp_path):
    async with beside(trunk, tmp_path) as monorepo:
        git = dataclasses.replace(monorepo.config.git, max_push_bytes=7)
        monorepo.config = dataclasses.replace(monorepo.config, git=git)
        with pytest.raises(BodyTooLarge):
            await receiving.receive(monorepo, TESTER, "/doc", stream(b"0000", b"0000"))
        sent = stream(bytes(fetching.MAX_REQUEST_BYTES + 1))
        with new_spool() as spool, pytest.raises(BodyTooLarge):
            await enter(fetching.fetch(monorepo, TESTER, "/doc", 2, sent, spool))


@pytest.mark.parametrize(
    ("method", "route", "field"),
    [
        ("GET", "/file/blob/%FF", "oid"),
        ("GET", "/tags/%FF", "name"),
        ("DELETE", "/tags/%FF", "name"),
        ("GET", "/cl/%FF/detail", "link"),
        ("POST", "/cl/%FF/close", "link"),
    ],
)
def test_a_badly_encoded_segment_is_refused_after_the_caller(private_review, method, route, field):
    def answer(api):
        return refusal(api.http.request(method, f"/api/v1{route}"))

    assert answer(private_review.using(None)) == (401, "authentication required")
    assert answer(private_review) == (400, f"invalid {field} encoding")


async def test_past_their_budget_the_subsets_used_longest_ago_go(trunk, tmp_path, monkeypatch):
    monkeypatch.setattr(subsets, "_BUDGET_COPIES", 0)
    monkeypatch.setattr(subsets, "_LEAST_BUDGET_BYTES", 400_000)  # Room for three.
    monkeypatch.setattr(subsets, "_MEASURE_AFTER_BYTES", 1)
    content = random.Random(0).randbytes(100_000).hex()
    blob = ok(trunk.create("/project", unique(), content))["new_oid"]

    def packs():
        return set(tmp_path.glob("cache/git/0/subsets/*/*/pack/*.pack"))

    async with beside(trunk, tmp_path) as monorepo:

        async def use(name):
            """The pack that was built for it, if it needed one."""
            before = packs()
            async with subsets.subset_workspace(monorepo.repository, {name: [blob]}) as workspace:
                assert all(await workspace.describe([blob]))
            return packs() - before

        async with subsets.subset_workspace(monorepo.repository, {"held": [blob]}) as workspace:
            held, first, _ = packs(), await use("first"), await use("second")
            assert not await use("first")
            third = await use("third")
            assert packs() == held | first | third
            assert all(await workspace.describe([blob]))
        second = await use("second")
        assert packs() == first | third | second

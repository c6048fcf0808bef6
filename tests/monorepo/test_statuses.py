"""What CI reports of a commit."""

import asyncio

import pytest

from monotrunk.monorepo.statuses.records import statuses_of
from monotrunk.storage.database import open_database
from tests.monorepo.api import UNKNOWN_ID, at_once, ok
from tests.monorepo.commits import landed, refused
from tests.monorepo.repositories import publish, unique
from tests.support.tokens import issue


@pytest.fixture
def target(trunk, place):
    assert trunk.provision(place).is_success
    return {"path": place, "commit": trunk.tip(place)}


def post(api, target, context="tests", state="success", **more):
    return api.post("/statuses", **target | {"context": context, "state": state} | more)


def listed(api, target, **query):
    items = landed(api.get("/statuses", **target, **query))["items"]
    return [(each["context"], each["state"], each["owner"]) for each in items]


def test_the_latest_of_each_context_is_listed(trunk, target):
    landed(post(trunk, target, state="pending", url="http://ci.example/1", description="Queued"))
    landed(post(trunk, target, "lint", "failure"))
    last = landed(post(trunk, target, commit=target["commit"].upper(), path=f"{target['path']}/"))

    assert (last["url"], last["description"]) == (None, None)
    assert landed(trunk.get("/statuses", **target))["items"][0] == last
    assert listed(trunk.using(None), target) == [
        ("tests", "success", "tester"),
        ("lint", "failure", "tester"),
    ]
    assert listed(trunk, target | {"path": "/project"}) == []


def test_one_owner_does_not_replace_anothers_status(trunk, target):
    landed(post(trunk, target, state="failure"))
    landed(post(trunk.using("project-secret"), target))

    async def stored():
        async with open_database(trunk.server.database_url, 1, 2) as database:
            return await statuses_of(database, **target)

    assert listed(trunk, target) == [("tests", "success", "project")]
    assert [(each["owner"], each["state"]) for each in asyncio.run(stored())] == [
        ("project", "success"),
        ("tester", "failure"),
    ]


def test_posts_at_once_leave_one_row(trunk, target):
    assert {each.status_code for each in at_once(lambda _: post(trunk, target), range(6))} == {200}
    query = "SELECT 1 FROM monorepo_status WHERE path = $1"
    assert len(trunk.server.sql(query, target["path"])) == 1


def test_a_context_keeps_its_place_between_pages(trunk, target):
    for context in "abc":
        landed(post(trunk, target, context, "pending"))
    cursor = landed(trunk.get("/statuses", **target, limit=2))["next_cursor"]
    landed(post(trunk.using("project-secret"), target, "a"))
    assert listed(trunk, target, cursor=cursor) == [("c", "pending", "tester")]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(
            ("url", each)
            for each in ("javascript:alert(1)", "//ci.example", "http://", " http://a")
        ),
        *(("url", each) for each in ("https://a b", "https://a\n", "data:text/html,http://a")),
        *(("context", each) for each in ("", "a\nb", "a" * 256)),
        ("state", "error"),
        ("commit", "main"),
        ("description", "\0"),
    ],
)
def test_bad_input_names_its_field(trunk, field, value):
    target = {"path": "/project/fixed", "commit": trunk.tip("/project/fixed")}
    status, message = refused(post(trunk, target, **{field: value}))
    assert (status, message.partition(":")[0]) == (400, field)
    assert listed(trunk, target) == []


def test_only_a_writer_of_the_path_posts(trunk, target):
    assert refused(post(trunk.using(None), target))[0] == 401
    assert refused(post(trunk.using("leaf-secret"), target))[0] == 403
    sideways = f"/project/team/x/../..{target['path'].removeprefix('/project')}"
    assert refused(post(trunk.using("leaf-secret"), target, path=sideways))[0] == 404
    assert listed(trunk, target) == []


def test_the_commit_must_be_the_paths(trunk, target):
    below = f"{target['path']}/misspelt"
    for wrong in ({"commit": UNKNOWN_ID}, {"path": "/project/misspelt"}, {"path": below}):
        status, message = refused(post(trunk, target | wrong))
        assert (status, "the path that it was cloned from" in message) == (404, True)


def test_a_run_may_outlast_its_branch_in_an_import_repo(trunk, git, import_path):
    repository = publish(git, trunk, import_path, {"a": "a"})
    target = {"path": import_path, "commit": repository.commit({"b": "b"})}
    repository("push", "origin", "HEAD:topic")
    repository("push", "origin", ":topic")
    landed(post(trunk, target))
    assert listed(trunk, target) == [("tests", "success", "tester")]


def test_a_confined_token_neither_reads_nor_probes_elsewhere(private_trunk):
    own, other = ({"path": f"/project/{unique()}"} for _ in range(2))
    for each in (own, other):
        ok(private_trunk.provision(each["path"]))
        each["commit"] = private_trunk.tip(each["path"])
    agent = private_trunk.using(issue(private_trunk.server, owner="ci", write=[own["path"]]))

    landed(post(agent, own))
    assert listed(agent, own) == [("tests", "success", "ci")]
    assert refused(agent.get("/statuses", **other))[0] == 404
    assert refused(post(agent, own, commit=other["commit"]))[0] == 404


def test_the_longest_path_and_context_fit(trunk, place):
    path = place + "".join(f"/{''.join(unique() for _ in range(22))}" for _ in range(8))
    ok(trunk.provision(path))
    context = "".join(chr(0x10000 + 257 * number) for number in range(255))
    assert (
        landed(post(trunk, {"path": path, "commit": trunk.tip(path)}, context))["context"]
        == context
    )


def test_an_owners_contexts_are_limited(trunk, target):
    landed(post(trunk, target))
    trunk.server.sql(
        "INSERT INTO monorepo_status (commit_id, digest, path, context, owner, state)"
        " SELECT $1, n::text::bytea, $2, n, 'tester', 'pending' FROM generate_series(2, 1000) n",
        target["commit"],
        target["path"],
    )
    assert refused(post(trunk, target, "one more"))[0] == 409
    landed(post(trunk, target, state="failure"))
    landed(post(trunk.using("project-secret"), target, "one more"))

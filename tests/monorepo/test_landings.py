"""Every write that lands is recorded once, with the tips that followed and the copies it made."""

import json

from tests.monorepo.api import ok
from tests.monorepo.repositories import clone, publish

MAIN = "refs/heads/main"


def landings(api, path):
    rows = api.server.sql(
        "SELECT kind, ref, old_oid, new_oid, followers FROM monorepo_landing"
        " WHERE path = $1 ORDER BY id",
        path,
    )
    return [(*row[:4], json.loads(row[4])) for row in rows]


def original(api, commit):
    query = "SELECT original_scope, original_oid FROM monorepo_commit_copy WHERE oid = $1"
    return [tuple(row) for row in api.server.sql(query, commit)]


def test_a_push_and_an_edit_are_recorded_with_their_followers(trunk, git, place):
    repository = publish(git, trunk, place, {"a/b/c": "c"})
    first, above = repository.head(), {path: trunk.tip(path) for path in ("/", "/project")}
    second = repository.commit({"a/b/d": "d"})
    repository("push")
    followed = {path: [old, trunk.tip(path)] for path, old in above.items()}
    assert not trunk.create(place, "a").is_success
    third = ok(trunk.create(place, "e"))["commit_id"]

    recorded = landings(trunk, place)
    assert [each[:4] for each in recorded] == [
        ("push", MAIN, None, first),
        ("push", MAIN, first, second),
        ("api", MAIN, second, third),
    ]
    assert recorded[1][4] == followed
    assert original(trunk, followed["/"][1]) == [(place, second)]
    assert original(trunk, trunk.tip("/project")) == [(place, third)]
    assert original(trunk, third) == []


def test_a_copy_of_a_copy_names_the_first_original(trunk, git, place):
    head = publish(git, trunk, place, {"a/b/c": "c"}).head()
    for below in ("a", "a/b"):
        assert original(trunk, clone(git, trunk, f"{place}/{below}").head()) == [(place, head)]
    assert landings(trunk, f"{place}/a") == []


def test_a_refused_push_leaves_no_record(trunk, git, place):
    repository = publish(git, trunk, place, {"a": "a"})
    ok(trunk.create(place, "b"))
    before = landings(trunk, place)
    repository.commit({"c": "c"})
    assert repository.run("push", "--force").returncode
    assert landings(trunk, place) == before


def test_an_import_repo_records_each_ref(trunk, git, import_path):
    repository = publish(git, trunk, import_path, {"a": "a"})
    head = repository.head()
    repository("push", "origin", "HEAD:refs/tags/v1")
    saved = ok(trunk.save(f"{import_path}/a", "b"))["commit_id"]
    repository("push", "origin", ":refs/tags/v1")
    assert landings(trunk, import_path) == [
        ("push", MAIN, None, head, {}),
        ("push", "refs/tags/v1", None, head, {}),
        ("api", MAIN, head, saved, {}),
        ("push", "refs/tags/v1", head, None, {}),
    ]


def test_the_tag_api_is_recorded(trunk, git, place):
    head = publish(git, trunk, place, {"a": "a"}).head()
    ok(trunk.tag(place, "v1"))
    ok(trunk.delete_tag(place, "v1"))
    assert landings(trunk, place)[1:] == [
        ("api", "refs/tags/v1", None, head, {}),
        ("api", "refs/tags/v1", head, None, {}),
    ]

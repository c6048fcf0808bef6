"""Writes that meet, on two workers of one node and on a second node."""

from collections import Counter

import pytest

from tests.monorepo.api import Api, at_once, ok, refusal
from tests.monorepo.locks import repo_id, writes_held
from tests.monorepo.repositories import blob_id, clone, grow, local, publish
from tests.monorepo.wire import MAIN, pack_of, raw_push


@pytest.fixture(scope="module")
def first(make_server):
    return Api(make_server(workers=2))


@pytest.fixture(scope="module")
def second(make_server, first):
    return Api(make_server(beside=first.server))


@pytest.fixture
def race(first, second):
    """Calls `write(api, number)` 16 times. Both nodes are waiting before either may write."""

    def run(write):
        with writes_held(first.server) as line:
            calls = [line.join(write, first, 0), line.join(write, second, 1)]
            calls += [line.threads.submit(write, (first, second)[n % 2], n) for n in range(2, 16)]
        return [call.result() for call in calls]

    return run


def statuses(responses):
    return Counter(response.status_code for response in responses)


def test_creates_and_a_push_all_land(first, git, race, place):
    ok(first.provision(place))
    directory, root = clone(git, first, place), clone(git, first, "/")
    elsewhere = local(git, {"a": "a"})

    def write(api, number):
        if number == 15:
            elsewhere("push", api.url(f"{place}-pushed"), "main")
        return ok(api.create(place, f"file{number}"))["commit_id"]

    commits = race(write)
    directory("pull", "--ff-only")
    assert set(directory("rev-list", "-16", "HEAD").split()) == set(commits)
    assert len(directory("ls-files").split()) == 17
    root("pull", "--ff-only")
    assert root("rev-parse", f"HEAD:{place[1:]}") == directory("rev-parse", "HEAD:")
    assert root("rev-parse", f"HEAD:{place[1:]}-pushed") == elsewhere("rev-parse", "HEAD:")


def test_one_name_is_created_once(first, race, place):
    responses = race(lambda api, number: api.create(place, "same", str(number)))
    assert statuses(responses) == {200: 1, 400: 15}
    assert responses[int(first.text(f"{place}/same"))].is_success


def test_one_path_is_provisioned_once(race, place):
    created = race(lambda api, _: ok(api.provision(f"{place}/a/b"))["created"])
    assert Counter(created) == {True: 1, False: 15}


def test_one_tag_is_created_once(race, place):
    responses = race(lambda api, number: api.tag(place, "v1", message="m" * (number % 2)))
    assert statuses(responses) == {200: 1, 400: 15}


def test_one_save_wins_from_one_version(first, race, place):
    oid = ok(first.create(place, "a"))["new_oid"]
    responses = race(lambda api, number: api.save(f"{place}/a", str(number), expected_oid=oid))
    assert statuses(responses) == {200: 1, 409: 15}


def test_first_clones_get_the_same_history(first, race, place):
    for name in "abc":
        ok(first.create(place, name))
    assert len(set(race(lambda api, _: api.tip(place)))) == 1


def test_a_first_clone_includes_what_landed_while_it_was_prepared(first, second, git, place):
    ok(first.create(place, "early"))
    with writes_held(first.server) as line:
        line.join(first.create, place, "late")
        listing = line.join(second.tip, place)
    directory = clone(git, first, place)
    assert directory.head() == listing.result()
    assert directory("log", "--format=%s") == "create new file late\ncreate new file early"


def test_a_push_loses_to_a_write_that_came_first(first, second, git, place):
    repository = publish(git, first, place, {"a": "a"})
    update = (repository.head(), repository.commit({"b": place}), MAIN)
    with writes_held(first.server) as line:
        line.join(first.create, place, "c")
        push = line.join(raw_push, second, place, [update], pack_of(repository, "HEAD"))
    assert push.result()[MAIN].startswith("non-fast-forward")
    assert second.names(place) == ["a", "c"]
    assert refusal(second.get(f"/file/blob/{blob_id(place.encode())}"))[0] == 404


def test_a_save_in_an_import_keeps_a_push_that_came_first(first, second, git, import_path):
    repository = publish(git, first, import_path, {"a": "a"})
    pushed = repository.commit({"b": "b"})
    with writes_held(first.server, repo_id(first.server, import_path)) as line:
        push = line.join(repository, "push")
        save = line.join(second.save, f"{import_path}/a")
    push.result()
    repository("pull", "--ff-only")
    assert repository("rev-parse", "HEAD", "HEAD^").split() == [
        ok(save.result())["commit_id"],
        pushed,
    ]


def test_two_first_pushes_register_one_import(first, second, git, import_path):
    one, other = local(git, {"a": "1"}), local(git, {"a": "2"})
    with writes_held(first.server) as line:
        pushes = [
            line.join(one, "push", first.url(import_path), "main"),
            line.join(other, "push", second.url(import_path), "main:other"),
        ]
    for push in pushes:
        push.result()
    refs = clone(git, first, import_path)("rev-parse", "origin/main", "origin/other")
    assert refs.split() == [one.head(), other.head()]


def test_a_write_is_seen_at_once_on_every_worker_and_node(first, second, git, place):
    repository = publish(git, first, place, {"a": "a"})
    head = grow(repository, 20)
    repository("push")
    assert set(at_once(lambda api: api.tip(place), [first, second] * 4)) == {head}
    for number in range(5):
        ok(second.save(f"{place}/a", str(number)))
        seen = at_once(lambda api: api.text(f"{place}/a"), [first] * 4)
        assert set(seen) == {str(number)}

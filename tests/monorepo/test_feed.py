"""What the change feed lists, and to whom."""

import pytest

from monotrunk.monorepo.trunk import landing, trees
from monotrunk.monorepo.trunk.landing import Cause, RefMove
from tests.monorepo.api import at_once, ok
from tests.monorepo.commits import commit, delete, landed, move, refused, write
from tests.monorepo.following import MAIN, Follower
from tests.monorepo.repositories import clone, publish
from tests.monorepo.test_operations import beside
from tests.support.tokens import issue

MOVE = ("path", "ref", "old", "new", "changed_paths")


def test_a_directory_hears_of_writes_at_above_and_below_it(trunk, git, place):
    app = f"{place}/app"
    above = publish(git, trunk, place, {"app/a": "a", "app/lib/b": "b", "apple/c": "c"})
    follower, tips = Follower(trunk, app), [trunk.tip(app)]
    below = clone(git, trunk, f"{app}/lib")
    assert follower.read() == []  # First clones.

    above.commit({"app/a": "2", "apple/c": "2"})
    above("push")
    tips.append(trunk.tip(app))
    below.commit({"b": None, "d/e": "e"})
    below("push")
    tips.append(trunk.tip(app))
    ok(trunk.create(f"{place}/apple", "beside"))
    ok(trunk.create(place, "above"))
    ok(trunk.using("project-secret").create(app, "f"))
    tips.append(trunk.tip(app))
    assert not trunk.create(app, "f").is_success
    ok(trunk.delete(place, "app", is_directory=True))

    assert follower.brief(*MOVE, "actor") == [
        (app, MAIN, *tips[0:2], [f"{app}/a"], "tester"),
        (app, MAIN, *tips[1:3], [f"{app}/lib/b", f"{app}/lib/d/e"], "tester"),
        (app, MAIN, *tips[2:4], [f"{app}/f"], "project"),
        (app, MAIN, tips[3], None, [f"{app}/a", f"{app}/f", f"{app}/lib/d/e"], "tester"),
    ]
    assert follower.read() == []


def test_without_a_tip_the_ids_are_those_of_the_nearest_above(trunk, git, place):
    directory, file = Follower(trunk, f"{place}/a_%"), Follower(trunk, f"{place}/a_%/x")
    own = Follower(trunk, f"{place}/")
    repository = publish(git, trunk, place, {"a_%/x": "1", "a_%/y": "1", "abc/x": "1"})
    first = repository.head()
    second = repository.commit({"abc/x": "2"})
    repository("push")
    third = landed(commit(trunk, move(f"{place}/a_%/y", f"{place}/abc/y")))["commit_id"]

    x, y = f"{place}/a_%/x", f"{place}/a_%/y"
    assert directory.brief(*MOVE) == [
        (place, MAIN, None, first, [x, y]),
        (place, MAIN, second, third, [y]),
    ]
    assert file.changed() == [[x]]
    assert own.brief("old", "new") == [(None, first), (first, second), (second, third)]


def test_an_empty_commit_is_news_only_where_it_moves_the_tip(trunk, git, place):
    repository = publish(git, trunk, place, {"sub/a": "a"})
    at, above, below = (Follower(trunk, each) for each in (place, "/project", f"{place}/sub"))
    head = repository.commit({})
    repository("push")
    assert (at.brief("new", "changed_paths"), above.read(), below.read()) == ([(head, [])], [], [])


def test_changed_paths_are_capped(trunk, git, place):
    follower = Follower(trunk, place)
    names = [f"{place}/{number // 10:02}/{number % 10}" for number in range(101)]
    landed(commit(trunk, *map(write, names[:100])))
    landed(commit(trunk, write(names[100])))
    landed(commit(trunk, delete(place)))
    assert follower.brief("changed_paths", "truncated") == [
        (names[:100], False),
        (names[100:], False),
        (names[:100], True),
    ]


def test_modes_kinds_and_odd_names_are_listed(trunk, git, place):
    repository = publish(git, trunk, place, {"run": "", "was-file": ""})
    follower = Follower(trunk, place)
    (repository.path / "run").chmod(0o755)
    repository.commit({"was-file": None, "was-file/a": "", "caf\udce9": ""})
    repository("push")
    names = ["caf\ufffdE9", "run", "was-file", "was-file/a"]
    assert follower.changed() == [[f"{place}/{name}" for name in names]]


def test_tags_are_listed_at_and_above_their_directory(trunk, git, place):
    publish(git, trunk, place, {"sub/a": "a"})
    above, below = Follower(trunk, "/project"), Follower(trunk, f"{place}/sub")
    ok(trunk.tag(place, "v1", message="One"))
    tag = trunk.refs(place)["refs/tags/v1"]
    ok(trunk.delete_tag(place, "v1"))
    assert above.brief(*MOVE) == [
        (place, "refs/tags/v1", None, tag, []),
        (place, "refs/tags/v1", tag, None, []),
    ]
    assert below.read() == []


def test_a_new_branch_is_compared_with_where_it_forked(trunk, git, import_path):
    whole, src, doc = (Follower(trunk, import_path + each) for each in ("", "/src", "/doc"))
    late = Follower(trunk, import_path)
    repository = publish(git, trunk, import_path, {"src/a": "1", "doc/b": "1"})
    first, second = repository.head(), repository.commit({"doc/b": "2"})
    repository("push")
    repository("switch", "--create", "topic", first)
    topic = repository.commit({"src/a": "2"})
    repository("push", "origin", "topic")
    repository("push", "--force", "origin", "topic:main", ":topic")

    a, b, ref = f"{import_path}/src/a", f"{import_path}/doc/b", "refs/heads/topic"
    *items, one, other = whole.brief(*MOVE)
    assert items == [
        (import_path, MAIN, None, first, [b, a]),
        (import_path, MAIN, first, second, [b]),
        (import_path, ref, None, topic, [a]),
    ]
    assert sorted([one, other]) == [
        (import_path, MAIN, second, topic, [b, a]),
        (import_path, ref, topic, None, []),
    ]
    assert src.brief("ref", "changed_paths") == [(MAIN, [a]), (ref, [a]), (MAIN, [a])]
    assert doc.brief("ref") == [(MAIN,)] * 3

    ok(trunk.remove_import(import_path))
    assert late.brief("new", "changed_paths", "truncated")[:2] == [
        (first, [], True),
        (second, [], True),
    ]


@pytest.mark.anyio
async def test_a_directorys_branch_is_news_where_it_differs(private_trunk, git, place, tmp_path):
    staff, a, ref = private_trunk, f"{place}/a", "refs/heads/topic"
    repository = publish(git, staff, place, {"a/x": "1", "b/y": "1"})
    agent = staff.using(issue(staff.server, read=[a]))
    followers = [Follower(staff, each) for each in ("/", a, f"{place}/b")] + [Follower(agent, a)]

    async def branch(batch):
        base = await batch.commit(repository.head())
        root = await trees.graft(batch, await batch.tree(base.tree), "/a/new", base.tree)
        head = batch.add_commit(root.oid, base.oid, base.description)
        batch.set_ref(place, ref, head)
        landing.record(batch, Cause("push", "tester"), place, RefMove(ref, None, head))
        return head

    async with beside(staff, tmp_path) as monorepo:
        head = await monorepo.write(branch)
    item = (place, ref, None, head, [f"{a}/new/a/x", f"{a}/new/b/y"])
    assert [each.brief(*MOVE) for each in followers] == [[item], [item], [], []]


def test_pages_miss_and_repeat_nothing(trunk, place):
    follower, names = Follower(trunk, place), [f"{place}/{number}" for number in range(9)]
    at_once(lambda name: landed(commit(trunk, write(name))), names)
    pages = list(iter(lambda: follower.read(limit=2), []))
    items = [item for page in pages for item in page]
    assert [len(page) for page in pages] == [2, 2, 2, 2, 1]
    assert sorted(path for item in items for path in item["changed_paths"]) == names
    assert [item["old"] for item in items[1:]] == [item["new"] for item in items[:-1]]
    assert landed(trunk.get("/changes", path=place))["items"] == items


def test_a_confined_reader_hears_only_of_its_scopes(private_trunk, git, place, import_path):
    staff, own, src = private_trunk, f"{place}/own", f"{import_path}/src"
    publish(git, staff, place, {"own/a": "a", "other/b": "b"})
    library = publish(git, staff, import_path, {"src/a": "a"})
    agent = staff.using(issue(staff.server, read=[own, src]))
    at, above = Follower(agent, own), Follower(agent, "/")

    landed(commit(staff, write(f"{own}/c"), write(f"{place}/other/c")))
    ok(staff.create(f"{place}/other", "d"))
    old = staff.tip(own)
    ok(staff.create(own, "e"))
    ok(staff.tag(place, "above"))
    for name, target in (("own", staff.tip(own)), ("foreign", staff.tip(place))):
        ok(staff.tag(own, name, target=target, message=name))
        ok(staff.delete_tag(own, name))
    library.commit({"src/a": "2", "hidden": ""})
    library("push", "origin", "main", "main:topic")

    tags = [(own, "refs/tags/own", [])] * 2
    items = at.brief(*MOVE)
    assert items[:2] == [
        (None, MAIN, None, None, [f"{own}/c"]),
        (own, MAIN, old, staff.tip(own), [f"{own}/e"]),
    ]
    assert [(path, ref, changed) for path, ref, _, _, changed in items[2:]] == tags
    assert above.brief(*MOVE) == [
        items[0],
        (None, MAIN, None, None, [f"{own}/e"]),
        *items[2:],
        (None, MAIN, None, None, [f"{src}/a"]),
    ]
    for path in (f"{place}/other", f"{own}/../other"):
        assert refused(agent.get("/changes", path=path))[0] == 404
    assert refused(staff.using(None).get("/changes"))[0] == 401


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("cursor", each) for each in ("", "7", "-1-0", "1-" + "9" * 18, "now\n")),
        *(("wait", each) for each in (-1, 301, "soon")),
        ("limit", 0),
        ("path", "project"),
    ],
)
def test_bad_input_names_its_field(trunk, field, value):
    status, message = refused(trunk.get("/changes", **{field: value}))
    assert (status, message.partition(":")[0]) == (400, field)

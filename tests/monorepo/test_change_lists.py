"""The Review form: how writes and pushes become change lists, and how those are read."""

import pytest

from tests.monorepo.api import Api, at_once, not_allowed, ok, refusal
from tests.monorepo.repositories import (
    blob_id,
    clone,
    local,
    propose,
    refused_push,
    subjects,
    unique,
)
from tests.support import StartFailed

LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def owner():
    return {"author_username": unique()}


def link_of(response):
    return ok(response)["cl_link"]


def test_api_writes_accumulate_on_one_change_list(review, git, place, owner):
    stranger, root = review.using(None), review.tip()
    written = [
        ok(stranger.create(place, "a", **owner)),
        ok(stranger.save(f"{place}/a", "new", "Edit", **owner)),
        ok(stranger.mkdir(place, "b", **owner, mode={"try_reuse": None})),
        ok(stranger.move(place, "a", f"{place}/b", "a", is_directory=False, **owner)),
        ok(stranger.delete(f"{place}/b", ".gitkeep", is_directory=False, **owner)),
    ]
    (link,) = {each["cl_link"] for each in written}
    assert written[1]["path"] == "/"
    assert refusal(stranger.mkdir(place, "b", **owner))[0] == 400
    assert review.tip() == root
    assert review.get("/tree", path=place).status_code == 404

    detail = review.change_list(link)
    assert detail == detail | {
        "title": "create new file a",
        "status": "Open",
        "author": owner["author_username"],
        "merge_timestamp": None,
        "path": "/",
        "base": root,
        "head": written[-1]["commit_id"],
    }
    assert 1_600_000_000 < detail["open_timestamp"] <= detail["updated_at"] < 10**10
    repository = clone(git, review, "/")
    repository("fetch", "origin", f"refs/cl/{link}")
    commits = repository("rev-list", "--reverse", "HEAD..FETCH_HEAD").split()
    assert commits == [each["commit_id"] for each in written]
    assert review.changed_files(link) == {f"{place[1:]}/b/a": "new"}
    assert f"refs/cl/{link}" not in review.refs("/project")


def test_concurrent_writes_share_one_change_list(review, place, owner):
    (link,) = set(at_once(lambda n: link_of(review.create(place, str(n), **owner)), range(8)))
    assert len(review.changed_files(link)) == 8


def test_which_change_list_a_write_joins(review, place, owner):
    def write(api, **more):
        return link_of(api.create(place, unique(), **owner | more))

    stranger, narrow = review.using(None), review.using("project-secret")
    oldest, newest = write(review), write(review, mode="force_create")
    assert write(review) == newest != oldest
    assert write(review, mode={"try_reuse": oldest}, author_username="other") == oldest
    others = [write(stranger), write(narrow), write(review, author_username=unique())]
    assert len({oldest, newest, *others}) == 5
    assert write(narrow, mode={"try_reuse": others[0]}) == others[0]
    ok(review.post(f"/cl/{newest}/close"))
    assert write(review) == oldest
    assert review.change_list(write(stranger, author_username=None))["author"] == "Anonymous"


@pytest.mark.parametrize("name", ["a\0b", "x" * 5000], ids=["nul", "long"])
def test_an_odd_owner_is_not_a_server_error(review, place, name):
    assert review.create(place, "a", author_username=name).status_code in (200, 400)
    page = {"pagination": {"page": 1, "per_page": 1}}
    listing = review.post(
        "/cl/list", **page, additional={"status": "all", "asc": True, "author": name}
    )
    assert listing.status_code in (200, 400)


def test_change_lists_that_cannot_be_reused(review, git, place, owner):
    pushed = propose(local(git, {"a": "a"}), "main", remote=review.url(place))
    closed, guarded = (link_of(review.create(place, "a", mode="force_create")) for _ in range(2))
    ok(review.post(f"/cl/{closed}/close"))
    for token, link, status in [
        (review.token, "AAAAAAAA", 404),
        (review.token, "not a link", 404),
        (review.token, pushed, 409),
        (review.token, closed, 409),
        ("project-secret", guarded, 403),
        (None, guarded, 403),
    ]:
        response = review.using(token).create(place, "b", mode={"try_reuse": link})
        assert refusal(response)[0] == status
    assert link_of(review.create(place, "b", author_username="tester")) != pushed


def test_the_root_may_be_the_working_directory(review, owner):
    name = unique()
    link = link_of(review.create("/", name, **owner))
    assert link_of(review.move("/", name, "/doc", name, is_directory=False, **owner)) == link
    assert review.changed_files(link) == {f"doc/{name}": "new"}


def test_a_push_opens_and_then_updates_a_change_list(review, git):
    repository, branch = clone(git, review, "/doc"), unique()
    tip = repository.head()
    repository.commit({unique(): "1"}, "First\n\nWhy.")
    link = propose(repository, branch)
    head = repository.commit({unique(): "2"}, "Second")
    assert propose(repository, branch) == link
    detail = review.change_list(link)
    assert detail == detail | {"title": "First", "path": "/doc", "base": tip, "head": head}
    refs = review.refs("/doc")
    assert refs[f"refs/cl/{link}"] == head
    assert {name: oid for name, oid in refs.items() if "/heads/" in name} == {
        "refs/heads/main": tip
    }

    repository("commit", "--amend", "--message", "Rewritten")
    assert propose(repository, branch) == link
    assert review.change_list(link)["head"] == repository.head()
    other_token = review.using("two-secret").url("/doc")
    others = [propose(repository, "main"), propose(repository, branch, remote=other_token)]
    ok(review.post(f"/cl/{link}/close"))
    assert len({link, *others, propose(repository, branch)}) == 4
    assert review.tip("/doc") == tip


def test_pushes_that_open_nothing(review, git, place):
    before, unrelated = review.change_lists("all")["total"], local(git, {"a": "a"})
    assert "unrelated history" in refused_push(unrelated, review.url("/doc"), "main:topic")
    assert not_allowed("/other") in refused_push(unrelated, review.url("/other"), "main")
    narrow = review.using("leaf-secret").url("/project/team/x")
    assert "not authorized for path /project/team" in refused_push(unrelated, narrow, "main")
    refused_push(unrelated, review.url(place), "HEAD:refs/cl/AAAAAAAA")
    unrelated.commit({"a": None})
    assert "a directory cannot be empty" in refused_push(unrelated, review.url(place), "main")
    assert review.change_lists("all")["total"] == before


def test_files_and_diffs(review, git, place):
    files = {"edited": "old\n", "gone": "bye\n", "from": LINES}
    ok(review.merge(propose(local(git, files), "main", remote=review.url(place))))
    repository = clone(git, review, place)
    changes = {"edited": "new\n", "gone": None, "from": None, "to": LINES, '*é "x"': b"\xff\n"}
    repository.commit(changes | {"binary": b"\0"})
    link = propose(repository, "topic")
    ok(review.merge(link_of(review.create(place, "meanwhile", mode="force_create"))))

    assert ok(review.get(f"/cl/{link}/files-list")) == [
        {"path": '*é "x"', "sha": blob_id(b"\xff\n"), "action": "new"},
        {"path": "binary", "sha": blob_id(b"\0"), "action": "new"},
        {"path": "edited", "sha": blob_id(b"new\n"), "action": "modified"},
        {"path": "gone", "sha": blob_id(b"bye\n"), "action": "deleted"},
        {"path": "to", "sha": blob_id(LINES.encode()), "action": "renamed", "old_path": "from"},
    ]
    diffs = {}
    for number in (1, 2, 3, 4):
        body = {"pagination": {"page": number, "per_page": 2}, "additional": ""}
        page = ok(review.post(f"/cl/{link}/files-changed", **body))["page"]
        assert page["total"] == 5
        diffs |= {item["path"]: item["data"] for item in page["items"]}
    assert list(diffs) == list(review.changed_files(link))
    assert all(diff.count("diff --git ") == 1 for diff in diffs.values())
    assert diffs["edited"].startswith("diff --git a/edited b/edited\n")
    assert diffs["edited"].endswith("-old\n+new\n")
    assert "rename from from\nrename to to\n" in diffs["to"]
    assert subjects(repository)[-1] == review.change_list(link)["title"]


def test_a_file_that_becomes_a_directory_has_a_diff_of_its_own(review, git, place):
    ok(review.merge(propose(local(git, {"a": "file\n"}), "main", remote=review.url(place))))
    repository = clone(git, review, place)
    repository.commit({"a": None, "a/b": "other\n"})
    route = f"/cl/{propose(repository, 'topic')}/files-changed"
    items = ok(review.post(route, pagination={"page": 1, "per_page": 9}))["page"]["items"]
    assert {item["path"]: item["data"].count("diff --git ") for item in items} == {"a": 1, "a/b": 1}


def test_listing(review, place, owner):
    links = [link_of(review.create(place, name, mode="force_create", **owner)) for name in "abcd"]
    ok(review.merge(links[0]))
    ok(review.post(f"/cl/{links[1]}/close"))

    def listed(status, **more):
        page = review.change_lists(status, author=owner["author_username"], **more)
        return page["total"], [item["link"] for item in page["items"]]

    assert listed("open") == (2, links[2:])
    assert listed("closed") == (2, links[:2])
    assert listed("all", asc=False) == (4, links[::-1])
    assert listed("all", page=2, per_page=3) == (4, links[3:])
    assert listed("all", page=0, per_page=1) == (4, links[:1])
    assert listed("all", page=2**31 - 1, per_page=2**31 - 1) == (4, [])
    item = review.change_lists("all", asc=False)["items"][0]
    assert review.change_list(links[3]).items() > item.items()


@pytest.mark.parametrize("link", ["AAAAAAAA", "short", "a%20b"])
def test_an_unknown_link(review, link):
    for response in (
        review.get(f"/cl/{link}/detail"),
        review.get(f"/cl/{link}/files-list"),
        review.post(f"/cl/{link}/files-changed", pagination={"page": 1, "per_page": 1}),
        *(review.post(f"/cl/{link}/{verb}") for verb in ("merge", "close", "reopen")),
    ):
        assert refusal(response)[0] == 404


def test_trunk_does_not_start_while_a_change_list_is_open(make_server):
    api = Api(make_server(form="review"))
    link = link_of(api.create("/project", "a"))
    api.server.stop()
    api.server.config["git"]["push_auth"] = "token"
    with pytest.raises(StartFailed, match=link) as failure:
        api.server.start()
    assert "Traceback" not in str(failure.value)

    del api.server.config["git"]["push_auth"]
    api.server.start()
    ok(api.merge(link))
    api.server.config["git"]["push_auth"] = "token"
    api.server.restart()
    assert ok(api.save("/project/a"))["cl_link"] is None

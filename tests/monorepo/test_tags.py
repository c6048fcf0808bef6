"""Tags of monorepo paths."""

from datetime import datetime, timedelta

import pytest

from tests.monorepo.api import UNKNOWN_ID, coded, not_allowed, ok, refusal
from tests.monorepo.repositories import blob_id, clone, publish, unique


def names(page):
    return [tag["name"] for tag in page["items"]]


def test_an_annotated_tag_is_a_git_object(trunk, git, place):
    head = publish(git, trunk, place, {"a": "a"}).head()
    message = "Release é\n\nNo newline at the end"
    tagger = {"tagger_name": "Bot", "tagger_email": "bot@example.invalid"}
    tag = ok(trunk.tag(place, "svc/v1", message=message, **tagger))
    repository = clone(git, trunk, place)
    repository("fsck", "--strict")
    assert tag == {
        "name": "svc/v1",
        "tag_id": repository("rev-parse", "svc/v1"),
        "object_id": head,
        "object_type": "commit",
        "tagger": "Bot <bot@example.invalid>",
        "message": message,
        "created_at": tag["created_at"],
    }
    assert datetime.fromisoformat(tag["created_at"]).utcoffset() == timedelta(0)
    assert tag["created_at"].endswith("+00:00")
    assert repository("cat-file", "tag", "svc/v1").endswith(message)
    assert trunk.refs(place)["refs/tags/svc/v1^{}"] == head
    assert ok(trunk.get_tag(place, "svc/v1")) == tag
    assert trunk.tags(place) == {"total": 1, "items": [tag]}

    deleted = ok(trunk.delete_tag(place, "svc/v1"))
    assert deleted == {"deleted_tag": "svc/v1", "message": "Tag 'svc/v1' successfully deleted"}
    assert set(trunk.refs(place)) == {"HEAD", "refs/heads/main"}
    assert trunk.tags(place) == {"total": 0, "items": []}
    assert refusal(trunk.get_tag(place, "svc/v1")) == (404, "Tag 'svc/v1' not found")
    assert refusal(trunk.delete_tag(place, "svc/v1")) == (404, "Tag not found")


@pytest.mark.parametrize("message", [None, ""])
def test_a_lightweight_tag_forgets_its_tagger(trunk, place, message):
    tag = ok(trunk.tag(place, "v1", message=message, tagger_name="Bot"))
    assert (tag["tagger"], tag["message"]) == ("Bot", "")
    assert tag["tag_id"] == tag["object_id"]
    assert ok(trunk.get_tag(place, "v1")) == tag | {"tagger": ""}
    assert trunk.tags(place)["items"] == [tag | {"tagger": ""}]


def test_the_tagger_is_shown_as_sent_and_stored_well_formed(trunk, git, place):
    ok(trunk.provision(place))
    for fields, shown in [
        ({"tagger": "ignored"}, "unknown"),
        ({"tagger_name": "Bot"}, "Bot"),
        ({"tagger_email": "bot@example.invalid"}, "bot@example.invalid"),
        ({"tagger_name": "a>\nb", "tagger_email": "<c"}, "a>\nb <<c>"),
    ]:
        name = unique()
        assert ok(trunk.tag(place, name, message="m", **fields))["tagger"] == shown
        assert ok(trunk.get_tag(place, name))["tagger"] == shown
    assert refusal(trunk.tag(place, "nul", message="m", tagger_name="a\0b"))[0] == 400
    repository = clone(git, trunk, place)
    assert len(repository("tag").split()) == 4
    repository("fsck", "--strict")


def test_the_default_target(trunk, place):
    ok(trunk.create(place, "file"))
    for target in (None, "", "HEAD"):
        assert ok(trunk.tag(place, unique(), target=target))["object_id"] == trunk.tip(place)
    for path in (f"{place}/file", f"{place}/missing", "/elsewhere", "", " ", None):
        assert ok(trunk.tag(path, unique()))["object_id"] == trunk.tip("/")


@pytest.mark.parametrize("key", ["target", "target_commit"])
def test_a_target_from_another_path_comes_with_clones(trunk, git, place, key):
    ok(trunk.provision(place))
    foreign = trunk.tip("/project/fixed")
    assert ok(trunk.tag(place, "v1", **{key: foreign.upper()}))["object_id"] == foreign
    assert clone(git, trunk, place)("rev-parse", "v1") == foreign


def test_a_target_must_be_a_full_commit_id_of_this_repository(trunk, place):
    annotated = ok(trunk.tag(place, "v1", message="m"))["tag_id"]
    imported, short = trunk.tip("/third-party/fixed"), trunk.tip()[:12]
    for target in (UNKNOWN_ID, short, "main", "v1", annotated, blob_id(b"a\n"), imported):
        response = trunk.tag(place, "v1", target=target)
        assert refusal(response) == (404, f"Target commit '{target}' not found")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("", "Tag name must not be empty"),
        ("é" * 127 + "..", "Tag name is too long"),
        ("a..b//", "Tag name contains reserved sequence '..' or '@{'"),
        ("a@{b", "Tag name contains reserved sequence '..' or '@{'"),
        ("a//b.lock", "Tag name must not contain '//'"),
        ("a b.lock", "Tag name must not end with '.lock'"),
        *(
            (f"a{bad}\n", f"Tag name 'a{bad}\n' contains forbidden character '{bad}'")
            for bad in " ~^:?*[\\"
        ),
        *((f"a{bad} ", "Tag name contains invalid control characters") for bad in "\0\t\x7f\x85"),
        *(
            (name, f"Tag name '{name}' is not a valid Git tag name")
            for name in ("list", "a/", "/a", ".a", "a/.b", "a.", "a.lock/b")
        ),
    ],
)
def test_names_that_are_refused(trunk, name, text):
    assert refusal(trunk.tag("/third-party/none", name, target=UNKNOWN_ID)) == (400, text)


def test_odd_names_that_git_accepts(trunk, git, place):
    ok(trunk.provision(place))
    odd = ["-x", "@", "a%2Fb", "a./b", "a+b", "HEAD", "list/a", "é", "x/" * 127 + "x", "info/refs"]
    for name in odd:
        ok(trunk.tag(place, name, message="m"))
        assert ok(trunk.get_tag(place, name))["name"] == name
    assert refusal(trunk.get_tag(place, "a/b"))[0] == 404
    repository = clone(git, trunk, place)
    assert sorted(repository("tag").split()) == sorted(odd)
    repository("fsck", "--strict")


def test_get_and_delete_do_not_validate_the_name(trunk, place):
    assert refusal(trunk.get_tag(place, "a b..")) == (404, "Tag 'a b..' not found")
    assert refusal(trunk.delete_tag(place, "a" * 4000)) == (404, "Tag not found")
    for response in (
        trunk.get_tag(place, "a\0"),
        trunk.delete_tag(place, "a\0"),
        trunk.http.get("/api/v1/tags/%FF"),
        trunk.tag(place, "v1", message="a\0"),
    ):
        assert refusal(response)[0] == 400


def test_names_that_are_taken(trunk, place):
    ok(trunk.tag(place, "v1"))
    ok(trunk.tag(place, "a_b/c/d", message="m"))
    for name, text in {
        "v1": "Tag 'v1' already exists",
        "a_b/c/d": "Tag 'a_b/c/d' already exists",
        "v1/x/y": "Tag 'v1/x/y' conflicts with 'v1'",
        "a_b": "Tag 'a_b' conflicts with 'a_b/c/d'",
    }.items():
        for message in ("", "m"):
            assert refusal(trunk.tag(place, name, message=message)) == (400, text)
    for free in ("v1.1", "v", "V1", "a_b/e", "a%b"):
        ok(trunk.tag(place, free))


@pytest.mark.parametrize("path", ["/third-party", "/third-party/none"])
def test_the_import_namespace_holds_no_monorepo_tags(trunk, path):
    assert refusal(trunk.tag(path, "v1", target=UNKNOWN_ID)) == (400, not_allowed(path))


@pytest.mark.parametrize("path", ["/a/../b", "/.", "/a\\b", "/a\nb", "/a\0"])
def test_a_bad_path_is_refused_before_anything_else(trunk, path):
    stranger = trunk.using(None)
    for response in (
        stranger.tag(path, ""),
        stranger.get_tag(path, "v1"),
        stranger.delete_tag(path, "v1"),
        stranger.get("/tags/list", path=path, page=1, per_page=0),
    ):
        assert coded(response) == (400, "MONO_PATH_INVALID")


def test_a_tag_belongs_to_exactly_its_path(trunk, place):
    ok(trunk.provision(f"{place}/a"))
    outer = ok(trunk.tag(place, "v1", message="outer"))
    inner = ok(trunk.tag(f" {place[1:]}//./a/ ", "v1", message="inner"))
    assert trunk.refs(place)["refs/tags/v1"] == outer["tag_id"]
    assert trunk.refs(f"{place}/a")["refs/tags/v1"] == inner["tag_id"]

    ok(trunk.move(place, "a", place, "b"))
    assert trunk.tags(f"{place}/b")["total"] == 0
    assert trunk.refs(f"{place}/a") == {}
    ok(trunk.delete_tag(place, "v1"))
    assert trunk.tags(f"{place}/a")["items"] == [inner]


def test_pages_cut_one_stable_list(trunk, place):
    for name in ("b", "B", "a-2", "a"):
        ok(trunk.tag(place, name))
    for name in ("z", "c", "Z"):
        ok(trunk.tag(place, name, message="m"))
    pages = [trunk.tags(place, page, 2) for page in range(6)]
    assert {page["total"] for page in pages} == {7}
    assert list(map(names, pages)) == [["Z", "c"], ["Z", "c"], ["z", "B"], ["a", "a-2"], ["b"], []]
    largest = 2**64 - 1
    assert len(trunk.tags(place, 1, largest)["items"]) == 7
    assert trunk.tags(place, largest, largest) == {"total": 7, "items": []}
    response = trunk.get("/tags/list", path=place, page=1, per_page=0)
    assert refusal(response) == (400, "per_page must be >= 1")


def test_in_review_a_tag_needs_neither_a_token_nor_a_change_list(review):
    stranger, name, before = review.using(None), unique(), review.change_lists("all")["total"]
    assert "cl_link" not in ok(stranger.tag("/doc", name))
    assert review.refs("/doc")[f"refs/tags/{name}"] == review.tip("/doc")
    ok(stranger.delete_tag("/doc", name))
    assert review.change_lists("all")["total"] == before

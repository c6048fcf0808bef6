"""A clone of a directory that was moved or deleted does not bring it back unawares."""

import pytest

from tests.monorepo.api import ok, refusal
from tests.monorepo.repositories import clone, local, propose, publish, refused_push

FILES = {"old/a": "a\n", "old/inner/b": "b\n", "kept": "kept\n"}


@pytest.fixture
def parent(trunk, git, place):
    return publish(git, trunk, place, FILES)


@pytest.mark.parametrize("below", ["", "/inner"])
def test_a_push_after_a_move_is_told_the_destination(trunk, git, parent, place, below):
    stale = clone(git, trunk, f"{place}/old{below}")
    ok(trunk.move(place, "old", place, "new"))
    told = f'MONO_PATH_GONE: "{place}/old{below}" was moved to "{place}/new{below}"'
    assert told in refused_push(stale, "origin", "main")
    stale.commit({"c": "c\n"})
    assert told in refused_push(stale, "--force", "origin", "main")
    assert trunk.names(place) == ["kept", "new"]


def test_a_move_by_a_push_to_the_parent_counts(trunk, git, parent, place):
    stale = clone(git, trunk, f"{place}/old")
    parent("mv", "old", "new")
    parent.commit({}, "Rename it")
    parent("push")
    told = f'was moved to "{place}/new" by the commit "Rename it"'
    assert told in refused_push(stale, "origin", "main")


def test_a_deleted_directory_comes_back_only_on_request(trunk, git, parent, place):
    stale = clone(git, trunk, f"{place}/old")
    ok(trunk.delete(place, "old"))
    told = refused_push(stale, "origin", "main")
    assert f'"{place}/old" was deleted' in told and "-o restore" in told
    stale("push", "-o", "restore", "origin", "main")
    assert trunk.tip(f"{place}/old") == stale.head()


def test_a_new_history_may_take_the_path(trunk, git, parent, place):
    clone(git, trunk, f"{place}/old")
    ok(trunk.move(place, "old", place, "new"))
    fresh = publish(git, trunk, f"{place}/old", {"fresh": "fresh\n"})
    assert trunk.tip(f"{place}/old") == fresh.head()


def test_review_refuses_both_the_push_and_an_earlier_change_list(review, git, place):
    ok(review.merge(propose(local(git, FILES), "main", remote=review.url(place))))
    stale = clone(git, review, f"{place}/old")
    stale.commit({"c": "c\n"})
    earlier = propose(stale, "topic")
    ok(review.merge(ok(review.move(place, "old", place, "new", author_username=place))["cl_link"]))
    told = f'"{place}/old" was moved to "{place}/new"'
    assert told in refused_push(stale, "origin", "HEAD:refs/heads/later")
    status, text = refusal(review.merge(earlier))
    assert status == 409 and told in text
    ok(review.merge(propose(stale, "later", "-o", "restore")))
    assert review.names(f"{place}/old") == ["a", "c", "inner"]

"""Merging, closing and reopening change lists."""

import pytest

from tests.monorepo.api import UNKNOWN_ID, Api, at_once, coded, ok, refusal
from tests.monorepo.repositories import clone, local, propose, unique

LINES = "".join(f"line {number}\n" for number in range(20))
NEW = {"mode": "force_create"}


@pytest.fixture
def repository(review, git, place):
    """A clone of a path that a merged push created."""
    files = {"file.txt": LINES, "dir/a": "a"}
    ok(review.merge(propose(local(git, files), "main", remote=review.url(place))))
    return clone(git, review, place)


def edit(api, place, line, text):
    content = LINES.replace(f"line {line}\n", f"{text}\n")
    return ok(api.save(f"{place}/file.txt", content, **NEW))["cl_link"]


def test_a_merge_lands_as_one_commit(review, git, repository, place):
    start, below = repository.head(), clone(git, review, f"{place}/dir")
    repository.commit({"dir/b": "b"}, "Add b")
    link = propose(repository, "topic")
    head = repository.commit({"c": "c"}, "Add c")
    propose(repository, "topic")
    assert refusal(review.merge(link, expected_head=UNKNOWN_ID))[0] == 409
    assert ok(review.using("project-secret").merge(link, expected_head=head)) is None

    merged = clone(git, review, place)
    assert merged("log", "-1", "--format=%P %an %s") == f"{start} Test Add b"
    assert merged("log", "-1", "--format=%(trailers:key=Mono-CL)") == f"Mono-CL: {link}"
    assert merged("rev-parse", "HEAD:") == repository("rev-parse", "HEAD:")
    merged("fsck", "--strict")
    below("pull", "--ff-only")
    assert below("ls-files").split() == ["a", "b"]
    assert below("log", "-1", "--format=%(trailers:key=Mono-CL)") == f"Mono-CL: {link}"

    detail = review.change_list(link)
    assert (detail["status"], detail["head"]) == ("Merged", head)
    assert detail["merge_timestamp"] >= detail["open_timestamp"]
    assert review.changed_files(link) == {"c": "new", "dir/b": "new"}
    assert f"refs/cl/{link}" not in review.refs(place)
    audit = "SELECT requester, path FROM monorepo_audit WHERE commit_id = $1"
    assert list(map(tuple, review.server.sql(audit, merged.head()))) == [("project", place)]


def test_edits_of_different_lines_all_merge(review, repository, place):
    links = [edit(review, place, 2, "two"), edit(review, place, 10, "ten")]
    repository.commit({"file.txt": LINES.replace("line 18\n", "eighteen\n")})
    links.append(propose(repository, "topic"))
    at_once(lambda link: ok(review.merge(link)), links)
    lines = review.text(f"{place}/file.txt").splitlines()
    assert (lines[2], lines[10], lines[18], len(lines)) == ("two", "ten", "eighteen", 20)


def test_edits_of_one_line_conflict(review, repository, place):
    first, second = edit(review, place, 2, "mine"), edit(review, place, 2, "yours")
    ok(review.merge(first))
    root = review.tip()
    status, text = refusal(review.merge(second))
    assert status == 409
    assert "file.txt" in text
    assert (review.tip(), review.change_list(second)["status"]) == (root, "Open")


def test_a_conflict_between_a_file_and_a_directory_names_their_path(review, repository, place):
    file = ok(review.create(place, "n", **NEW))["cl_link"]
    directory = ok(review.create(f"{place}/n", "z", **NEW))["cl_link"]
    ok(review.merge(file))
    assert refusal(review.merge(directory)) == (409, f'merge conflict in "{place[1:]}/n"')


def test_a_conflict_with_a_directory_that_was_split_names_it(review, git, place):
    repository = local(git, {"d/x": "x", "d/y": "y"})
    ok(review.merge(propose(repository, "main", remote=review.url(place))))
    splitting, adding = clone(git, review, place), clone(git, review, place)
    splitting.commit({"d/x": None, "d/y": None, "p/x": "x", "q/y": "y"})
    adding.commit({"d/z": "z"})
    ok(review.merge(propose(splitting, "split")))
    assert refusal(review.merge(propose(adding, "add"))) == (409, 'merge conflict in "d"')


def test_a_change_list_without_changes_needs_a_token_for_its_path(review, repository, place):
    repository("commit", "--allow-empty", "--message", "Release approved")
    link = propose(repository, "topic")
    assert refusal(review.using("two-secret").merge(link))[0] == 403
    ok(review.using("project-secret").merge(link))


def test_a_merge_names_the_one_file_among_many_that_fsck_would_reject(review, repository):
    # Each side is sound. Together they give a submodule a path that looks like an option.
    base = '[submodule "a"]\n' + "#\n" * 9
    repository.commit({"modules": base})
    ok(review.merge(propose(repository, "base")))
    repository("fetch")
    repository("reset", "--hard", "origin/main")
    start = repository.head()
    repository.commit({"modules": base + "path = -x\n"})
    edited = propose(repository, "edit")
    repository("reset", "--hard", start)
    attributes = {f"{number}/.gitattributes": f"*.{number} text\n" for number in range(9)}
    repository.commit(attributes | {"modules": None, "5/.gitmodules": base})
    renamed = propose(repository, "rename")

    ok(review.merge(edited))
    text = 'git fsck would reject this content of ".gitmodules"'
    assert refusal(review.merge(renamed)) == (400, text)


def test_no_file_can_block_a_nested_import_directory(make_server):
    api = Api(make_server({"monorepo": {"import_dir": "/third-party/a/b"}}, form="review"))
    created = api.create("/third-party", "a")
    moved = api.move("/project", ".gitkeep", "/third-party", "a", is_directory=False)
    assert coded(created) == coded(moved) == (400, "MONO_PATH_NOT_ALLOWED")


def test_a_conflict_is_resolved_by_rebasing_and_pushing_again(review, repository, place):
    repository.commit({"file.txt": LINES.replace("line 2\n", "mine\n")})
    link = propose(repository, "topic")
    ok(review.merge(edit(review, place, 2, "yours")))
    assert refusal(review.merge(link))[0] == 409
    repository("pull", "--rebase", "--strategy-option=theirs")
    assert propose(repository, "topic") == link
    assert review.change_list(link)["base"] == review.tip(place)
    ok(review.merge(link))
    assert "mine\n" in review.text(f"{place}/file.txt")


def test_a_path_deleted_meanwhile(review, repository, place):
    repository.commit({"b": "b"})
    link = propose(repository, "topic")
    ok(review.merge(ok(review.delete(*place.rsplit("/", 1), author_username=unique()))["cl_link"]))
    assert refusal(review.merge(link))[0] == 409
    assert review.get("/tree", path=place).status_code == 404
    ok(review.post(f"/cl/{link}/close"))


def test_a_path_created_meanwhile_is_not_overwritten(review, git, place):
    first, second = (
        propose(local(git, {"a": text}), text, remote=review.url(place)) for text in ("x", "y")
    )
    assert review.change_list(first)["base"] is None
    assert review.changed_files(first) == {"a": "new"}
    ok(review.merge(first))
    assert refusal(review.merge(second))[0] == 409
    assert review.text(f"{place}/a") == "x"


def test_a_merge_may_not_leave_a_directory_empty(review, repository, place):
    start, links = repository.head(), []
    for name in ("file.txt", "dir/a"):
        repository("reset", "--hard", start)
        repository.commit({name: None})
        links.append(propose(repository, unique()))
    ok(review.merge(links[0]))
    assert "a directory cannot be empty" in refusal(review.merge(links[1]))[1]
    assert review.names(place) == ["dir"]


@pytest.mark.parametrize("verb", ["merge", "close", "reopen"])
def test_the_token_must_cover_every_changed_path(review, place, verb):
    owner = {"author_username": unique()}
    within = ok(review.create(place, "a", **NEW))["cl_link"]
    ok(review.create(place, "b", **owner))
    beyond = ok(review.create("/doc", unique(), **owner))["cl_link"]
    if verb == "reopen":
        for link in (within, beyond):
            ok(review.post(f"/cl/{link}/close"))
    before, narrow = review.change_list(beyond), review.using("project-secret")
    assert refusal(review.using(None).post(f"/cl/{within}/{verb}"))[0] == 401
    assert refusal(narrow.post(f"/cl/{beyond}/{verb}"))[0] == 403
    assert review.change_list(beyond) == before
    ok(narrow.post(f"/cl/{within}/{verb}"))


def test_a_move_into_a_scope_changes_its_source_too(review, place):
    name = unique()
    ok(review.merge(ok(review.create("/doc", name, LINES, **NEW))["cl_link"]))
    move = review.move("/doc", name, "/project", name, is_directory=False, author_username=name)
    assert refusal(review.using("project-secret").merge(ok(move)["cl_link"]))[0] == 403


def test_a_rename_merged_meanwhile_does_not_carry_an_edit_out_of_scope(review, repository, place):
    link, name = edit(review, place, 2, "two"), unique()
    move = review.move(place, "file.txt", "/doc", name, is_directory=False, author_username=name)
    ok(review.merge(ok(move)["cl_link"]))
    assert refusal(review.using("project-secret").merge(link))[0] in (403, 409)
    assert review.text(f"/doc/{name}") == LINES


def test_statuses(review, place):
    link = ok(review.create(place, "a", **NEW))["cl_link"]
    for verb, status, state in [
        ("reopen", 409, "Open"),
        ("close", 200, "Closed"),
        ("close", 409, "Closed"),
        ("merge", 409, "Closed"),
        ("reopen", 200, "Open"),
        ("merge", 200, "Merged"),
        ("merge", 409, "Merged"),
        ("close", 409, "Merged"),
        ("reopen", 409, "Merged"),
    ]:
        # No body and no content type, as mega2 clients send it.
        assert review.http.post(f"/api/v1/cl/{link}/{verb}").status_code == status
        assert review.change_list(link)["status"] == state
        assert (f"refs/cl/{link}" in review.refs("/")) is (state == "Open")


def test_a_change_list_merges_once(review, place):
    link = ok(review.create(place, "a", **NEW))["cl_link"]
    statuses = at_once(lambda _: review.merge(link).status_code, range(4))
    assert sorted(statuses) == [200, 409, 409, 409]

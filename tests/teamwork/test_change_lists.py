"""Change lists on trunk: following a branch, comments, and the ways to merge."""

from tests.monorepo.api import ok
from tests.monorepo.repositories import local, unique
from tests.support.tokens import issue
from tests.teamwork.team import LINES, error, propose, push, refused


def commit_as(repository, name, files, message):
    repository.environment |= {
        "GIT_AUTHOR_NAME": name,
        "GIT_AUTHOR_EMAIL": f"{name}@example.invalid",
    }
    return repository.commit(files, message)


def authors_by_line(repository, file):
    blamed = repository("blame", "--line-porcelain", file).splitlines()
    return [line[7:] for line in blamed if line.startswith("author ")]


def test_it_follows_its_branch_whoever_writes(shop):
    team, clone = shop.team, shop.clone()
    base, first = clone.head(), clone.commit({"tax.py": "0\n"})
    options = "-o", "review", "-o", "title=Round = half", "-o", "description=Why"
    said = push(clone, *options, "origin", "HEAD:refs/heads/topic")
    (link,) = [
        each["link"] for each in team.lead.change_lists()["items"] if each["path"] == shop.pay
    ]
    assert f"Opened change list {link}" in said
    assert f"{team.server.url}/-/reviews/{link}" in said
    detail = team.lead.change_list(link)
    assert detail == detail | {
        "title": "Round = half",
        "description": "Why",
        "author": "author",
        "branch": "topic",
        "base": base,
        "head": first,
        "can_merge": False,
        "merge_commit": None,
    }

    added = team.peer.commit({f"{shop.pay}/b": "b"}, path=shop.pay, branch="topic").json()
    assert (added["cl_link"], team.lead.change_list(link)["head"]) == (link, added["commit_id"])
    assert team.lead.refs(shop.pay)[f"refs/cl/{link}"] == added["commit_id"]
    clone("switch", "--orphan", "apart")
    clone.commit({"x": "x"})
    assert "unrelated history" in refused(clone, "--force", "origin", "HEAD:topic")

    assert f"Closed change list {link}" in push(clone, "origin", ":topic")
    assert team.lead.change_list(link)["status"] == "Closed"
    assert "push it first" in error(team.lead.post(f"/cl/{link}/reopen"))[1]


def test_opening_says_what_to_do_instead(shop):
    api, clone = shop.team.author, shop.clone(shop.path)
    clone.commit({"README": "0\n"}, "The subject")
    assert "a review needs a branch" in refused(clone, "-o", "review", "origin", "main")
    assert "invalid title" in refused(
        clone, "-o", "review", "-o", "title=\udcff", "origin", "main:x"
    )
    push(clone, "origin", "HEAD:refs/heads/topic")
    asked = {"path": shop.path, "branch": "topic", "title": " "}
    link = api.post("/cl", **asked).json()["link"]
    assert api.change_list(link)["title"] == "The subject"
    narrow = shop.team.using(issue(shop.team.server, write=[shop.pay]))
    assert error(narrow.post("/cl", **asked))[0] == 403
    assert error(narrow.get(f"/cl/{link}/comments"))[0] == 404
    assert error(api.post("/cl", **asked)) == (
        409,
        f'change list {link} is open for the branch "topic"; use that one',
    )
    assert error(api.post("/cl", **asked | {"branch": "absent"}))[0] == 404
    assert error(api.post("/cl", **asked | {"branch": "main"}))[0] == 409


def test_an_import_refuses_a_push_that_asks_for_a_review(team, git):
    api, path, source = team.author, f"/third-party/{unique()}", local(git, {"a": "a\n"})
    push(source, api.url(path), "main", "main:topic")
    source.commit({"a": "b\n"})
    assert "has no change lists" in refused(source, "-o", "review", api.url(path), "main")
    assert "has no change lists" in error(api.post("/cl", path=path, branch="topic", title=""))[1]


def test_comments_are_on_the_whole_or_on_a_line(shop):
    team, clone = shop.team, shop.clone()
    head = clone.commit({"tax.py": "0\n"})
    route = f"/cl/{propose(clone)}/comments"
    reader = team.using(issue(team.server, owner="reader", read=[shop.pay]))
    posted = [
        reader.post(route, body="Why?").json(),
        team.lead.post(route, body="Here", path="tax.py", line=1, head=head).json(),
    ]
    assert [(each["owner"], each["path"], each["line"], each["head"]) for each in posted] == [
        ("reader", None, None, head),
        ("lead", "tax.py", 1, head),
    ]
    assert error(reader.post(route, body="x", line=1))[0] == 400
    assert error(reader.post(route, body="x", path="lib/rates"))[0] == 404
    assert error(reader.post(route, body="x", head="0" * 40))[0] == 409
    first = reader.get(route, limit=1).json()
    second = reader.get(route, cursor=first["next_cursor"]).json()
    assert (first["items"] + second["items"], second["next_cursor"]) == (posted, None)


def test_a_squash_keeps_every_message_and_credits_every_author(shop):
    clone = shop.clone()
    base = clone.head()
    commit_as(clone, "first", {"a": "a\n"}, "Add a\n\nIts reason.")
    commit_as(clone, "second", {"b": "b\n"}, "Add b")
    link = propose(clone, "topic", "-o", "title=Both", "-o", "description=Together.")
    merged = shop.team.land(link)
    clone("fetch")
    assert clone("log", "--format=%H %P %an%n%B", "-1", "origin/main") == (
        f"{merged} {base} second\nBoth\n\nTogether.\n\n* Add a\n\nIts reason.\n\n* Add b\n\n"
        f"Co-authored-by: first <first@example.invalid>\nMono-CL: {link}"
    )


def test_a_merge_keeps_the_commits_in_clones_at_every_depth(shop):
    team, clone, other = shop.team, shop.clone(), shop.clone()
    views = [(shop.clone(f"{shop.pay}/lib"), "rates"), (shop.clone(shop.path), "pay/lib/rates")]
    commit_as(clone, "first", {"lib/rates": "first\n"}, "One")
    head = commit_as(clone, "second", {"lib/rates": "first\nsecond\n"}, "Two")
    link = propose(clone)
    other.commit({"lib/other": "x\n"})
    tip = team.land(propose(other, "other"))
    merged = team.land(link, strategy="merge", message="Take both")
    for view, file in [*views, (clone, "lib/rates")]:
        view("pull", "--ff-only")
        assert authors_by_line(view, file) == ["first", "second"]
        assert (view.path / file).with_name("other").exists()
    said = f"{merged} {tip} {head} lead\nTake both\n\nMono-CL: {link}"
    assert clone("log", "--format=%H %P %an%n%B", "-1") == said


def test_one_that_creates_its_path_keeps_its_history(team, git):
    path, source = team.new_path(), local(git, {"README": ""})
    commit_as(source, "first", {"tax.py": "first\n"}, "One")
    commit_as(source, "second", {"tax.py": "first\nsecond\n"}, "Two")
    source("remote", "add", "origin", team.author.url(f"{path}/pay"))
    team.land(propose(source))
    source("pull", "--ff-only", "origin", "main")
    above = git.clone(team.author.url("/project"), "above")
    assert authors_by_line(above, f"{path[9:]}/pay/tax.py") == ["first", "second"]


def test_a_stacked_one_shows_and_merges_its_own_change_after_its_parent(shop):
    team, clone = shop.team, shop.clone()
    fork = clone.commit({"tax.py": LINES.replace("line 3", "parent"), "a": "a\n"}, "Parent")
    parent = propose(clone, "parent")
    clone.commit({"tax.py": LINES.replace("line 3", "child")}, "Child")
    child = propose(clone, "child")
    team.author.commit(
        {f"{shop.pay}/a": "reviewed\n"}, path=shop.pay, branch="parent"
    ).raise_for_status()
    assert set(team.lead.changed_files(child)) == {"tax.py", "a"}
    team.land(parent)

    assert team.lead.changed_files(child) == {"tax.py": "modified"}
    team.land(child)
    assert team.lead.change_list(child)["base"] == fork
    assert team.lead.text(f"{shop.pay}/tax.py") == LINES.replace("line 3", "child")
    assert team.lead.text(f"{shop.pay}/a") == "reviewed\n"
    clone("fetch")
    assert clone("log", "-1", "--format=%B", "origin/main") == f"Child\n\nMono-CL: {child}"


def test_the_detail_tells_of_a_conflict(shop):
    team, clones = shop.team, [shop.clone(), shop.clone()]
    links = []
    for number, clone in enumerate(clones):
        clone.commit({"tax.py": f"{number}\n"})
        links.append(propose(clone, f"topic-{number}"))
    team.land(links[0])
    team.lead.approve(links[1]).raise_for_status()
    detail = team.lead.change_list(links[1])
    said = 'merge conflict in "tax.py"; rebase onto main, and force-push the branch'
    assert (detail["can_merge"], detail["missing"]) == (False, [said])


def test_no_approval_is_needed_where_none_is_asked_for(team):
    on = {"path": "/doc", "branch": "unguarded"}
    team.author.commit({"/doc/unguarded/a": "a"}, **on).raise_for_status()
    ok(team.author.merge(team.author.post("/cl", **on, title="Add").json()["link"]))
    assert team.author.text("/doc/unguarded/a") == "a"

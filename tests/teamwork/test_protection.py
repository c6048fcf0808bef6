"""Every way round a protected directory."""

import pytest

from tests.monorepo.api import at_once, ok
from tests.monorepo.repositories import local, unique
from tests.support.tokens import issue
from tests.teamwork.team import KEPT_IMPORTS, LINES, Team, error, propose, push, refused

PROTECTED = "MONO_PATH_PROTECTED"


@pytest.fixture
def guarded(shop):
    """Fails the test if it changes the protected directory."""
    before = shop.state()
    yield shop
    assert shop.state() == before


def test_no_push_at_above_or_below_it_lands(guarded):
    shop, root = guarded, guarded.team.lead.tip()
    for path, file in [
        (shop.pay, "tax.py"),
        (f"{shop.pay}/lib", "rates"),
        (shop.path, "pay/tax.py"),
        ("/project", f"{shop.path[9:]}/pay/new"),
    ]:
        clone = shop.clone(path)
        clone.commit({file: "0\n"})
        said = refused(clone, "--force", "origin", "main")
        assert (PROTECTED in said, "git push -o review" in said) == (True, True)
    assert PROTECTED in refused(clone, shop.team.author.url(f"{shop.pay}/new"), "main")
    assert shop.team.lead.tip() == root


@pytest.mark.parametrize(
    "command",
    [("rm", "-r", "pay"), ("mv", "pay", "paid"), ("update-index", "--chmod=+x", "pay/tax.py")],
)
def test_no_push_deletes_moves_or_changes_a_mode(guarded, command):
    clone = guarded.clone(guarded.path)
    clone(*command)
    clone("commit", "--message=Change")
    assert PROTECTED in refused(clone, "origin", "main")


@pytest.mark.parametrize("is_merged", [False, True])
def test_no_push_hides_a_change_in_a_commit_that_a_later_one_undoes(guarded, is_merged):
    clone = guarded.clone(guarded.path)
    clone("switch", "--create", "side")
    clone.commit({"pay/tax.py": "0\n"})
    clone.commit({"pay/tax.py": LINES, "README": "more\n"})
    clone("switch", "main")
    clone("merge", "--no-ff" if is_merged else "--ff-only", "side")
    assert PROTECTED in refused(clone, "origin", "main")


def test_work_beside_it_lands_even_if_it_merges_a_reviewed_change(shop):
    clone, pay = shop.clone(shop.path), shop.clone()
    clone.commit({"web/page": "new\n", "payroll/a": "a\n"})
    pay.commit({"tax.py": "reviewed\n"})
    shop.team.land(propose(pay))
    clone("pull", "--no-rebase", "--no-edit")
    push(clone, "origin", "main")
    ok(shop.team.author.create(shop.path, "beside"))
    assert shop.team.author.text(f"{shop.pay}/tax.py") == "reviewed\n"


def test_no_api_write_lands(guarded):
    api, path, pay, file = guarded.team.author, guarded.path, guarded.pay, {"is_directory": False}
    name, root = path.rpartition("/")[2], api.tip()

    def change(op, path, **more):
        return api.post("/commit", message="m", changes=[{"op": op, "path": path, **more}])

    responses = [
        api.create(pay, "new"),
        api.mkdir(f"{pay}/lib", "new"),
        api.save(f"{pay}/tax.py"),
        api.provision(f"{pay}/a/b"),
        api.delete(pay, "tax.py", **file),
        api.delete(path, "pay"),
        api.delete("/project", name),
        api.move(pay, "tax.py", path, "tax.py", **file),
        api.move(path, "README", pay, "README", **file),
        api.move(path, "pay", path, "paid"),
        api.move("/project", name, "/project", f"{name}-moved"),
        api.commit({f"{path}/README": "x", f"{pay}/tax.py": "x"}),
        api.commit({"/doc/x": "x", f"{pay}/lib/rates": "x"}),
        api.commit({f"{pay}/tax.py": "x"}, path=pay, branch="main"),
        change("delete", pay),
        change("delete", path),
        change("move", path, to=f"{path}-moved"),
        change("move", f"{path}/web", to=f"{pay}/web"),
    ]
    outcomes = [(status, text.partition(":")[0]) for status, text in map(error, responses)]
    assert outcomes == [(403, PROTECTED)] * len(responses)
    assert api.tip() == root


def test_nothing_creates_it_without_a_review(team, git):
    api, path, other = team.author, team.new_path(), f"/project/{unique()}"
    source = local(git, {"pay/tax.py": "0\n"})
    push(source, api.url(other), "main")
    assert PROTECTED in refused(source, api.url(path), "main")
    assert PROTECTED in refused(source, api.url(f"{path}/pay"), "main")
    for response in (
        api.provision(f"{path}/pay"),
        api.commit({f"{path}/pay": "a file"}),
        api.move("/project", other[9:], "/project", path[9:]),
    ):
        assert error(response)[0] == 403
    assert api.get("/tree", path=path).status_code == 404


def test_a_change_list_above_it_needs_the_approval_only_if_it_touches_it(guarded):
    api, clone = guarded.team.author, guarded.clone(guarded.path)
    clone.commit({"web/page": "new\n"})
    ok(api.merge(propose(clone, "beside")))
    clone("reset", "--hard", "origin/main")
    clone("rm", "-r", "pay")
    clone("commit", "--message=Remove")
    link = propose(clone, "remove")
    status, text = error(api.merge(link))
    assert (status, f'"{guarded.pay}" needs 1 more approval' in text) == (409, True)


def test_keeping_commits_needs_the_approval_for_a_change_that_was_undone(guarded):
    api, clone = guarded.team.author, guarded.clone(guarded.path)
    clone.commit({"pay/tax.py": "0\n"})
    clone.commit({"pay/tax.py": LINES, "README": "more\n"})
    link = propose(clone)
    assert error(api.merge(link, strategy="merge"))[0] == 409
    ok(api.merge(link))


def test_an_edit_that_a_rename_carries_into_it_needs_an_approver_who_may_write_there(shop):
    team, edit, move = shop.team, shop.clone(shop.path), shop.clone(shop.path)
    edit.commit({"web/page": LINES + "edited\n"})
    link = propose(edit, "edit")
    move("mv", "web/page", "pay/page")
    move("commit", "--message=Move")
    team.land(propose(move, "move"))
    narrow = team.using(
        issue(team.server, owner="web", read=[shop.path], write=[f"{shop.path}/web"])
    )
    narrow.approve(link).raise_for_status()
    assert not team.author.change_list(link)["can_merge"]
    assert error(team.author.merge(link))[0] == 409
    team.land(link)
    assert team.author.text(f"{shop.pay}/page").endswith("edited\n")


def test_who_cannot_approve(guarded):
    team, clone = guarded.team, guarded.clone()
    clone.commit({"tax.py": "0\n"})
    link = propose(clone)
    team.peer.commit(
        {f"{guarded.pay}/more": ""}, path=guarded.pay, branch="topic"
    ).raise_for_status()
    push(clone, "--force", "origin", "HEAD:topic")  # The peer's commit is gone again.
    holder = team.using(issue(team.server, owner="holder", write=[guarded.path]))
    delegated = holder.post("/tokens", owner="holder", write=[guarded.path]).json()["token"]
    reader = issue(team.server, owner="reader", read=[guarded.path], write=[f"{guarded.pay}/lib"])
    again = issue(team.server, owner="author", write=["/"])
    for member in (team.author, team.peer, *map(team.using, (delegated, reader, again))):
        assert error(member.approve(link))[0] == 403
    assert error(team.lead.approve(link, "0" * 40))[0] == 409
    assert error(team.lead.merge(link))[0] == 409


def test_an_approver_who_then_writes_no_longer_counts(guarded):
    team, clone = guarded.team, guarded.clone()
    head = clone.commit({"tax.py": "0\n"})
    link = propose(clone)
    team.lead.approve(link).raise_for_status()
    ok(team.author.post(f"/cl/{link}/close"))
    team.lead.commit({f"{guarded.pay}/x": ""}, path=guarded.pay, branch="topic").raise_for_status()
    push(clone, "--force", "origin", "HEAD:topic")
    ok(team.author.post(f"/cl/{link}/reopen"))
    detail = team.author.change_list(link)
    assert (detail["head"], detail["approvals"], detail["can_merge"]) == (head, [], False)


def test_a_new_head_voids_an_approval_even_while_it_is_closed(guarded):
    team, clone = guarded.team, guarded.clone()
    approved = clone.commit({"tax.py": "0\n"})
    link = propose(clone)
    team.lead.approve(link).raise_for_status()
    clone.commit({"tax.py": "1\n"})
    push(clone, "origin", "HEAD:topic")
    push(clone, "--force", "origin", f"{approved}:topic")
    assert error(team.author.merge(link))[0] == 409

    team.lead.approve(link).raise_for_status()
    ok(team.author.post(f"/cl/{link}/close"))
    push(clone, "origin", "HEAD:topic")
    ok(team.author.post(f"/cl/{link}/reopen"))
    assert team.author.change_list(link)["head"] == clone.head()
    assert error(team.author.merge(link))[0] == 409


@pytest.mark.parametrize("strategy", ["squash", "merge"])
def test_no_race_lands_a_head_that_was_not_approved(shop, strategy):
    team, pay = shop.team, shop.pay
    for number in range(6):
        on = {"path": pay, "branch": f"race-{number}"}
        head = team.author.commit({f"{pay}/good-{number}": ""}, **on).json()["commit_id"]
        link = team.author.post("/cl", **on, title="").json()["link"]
        if number % 2:
            team.lead.approve(link, head).raise_for_status()
        calls = [
            lambda link=link, head=head: team.lead.approve(link, head),
            lambda link=link: team.author.merge(link, strategy=strategy),
            lambda on=on: team.author.commit({f"{pay}/bad": ""}, **on),
        ]
        at_once(lambda call: call(), calls[number % 3 :] + calls[: number % 3])
        team.author.merge(link, strategy=strategy)
        detail = team.author.change_list(link)
        assert (detail["status"] == "Merged") == (detail["head"] == head)
        assert "bad" not in team.author.names(pay)


def test_only_the_named_owners_count_and_only_their_latest_word(strict_shop):
    team, clone = strict_shop.team, strict_shop.clone()
    clone.commit({"tax.py": "0\n"})
    link = propose(clone)

    def missing():
        detail, merged = team.author.change_list(link), error(team.author.merge(link))
        assert merged == (
            409,
            f"change list {link} cannot merge yet: {'; '.join(detail['missing'])}",
        )
        return [each.removeprefix(f'"{strict_shop.pay}" needs ') for each in detail["missing"]]

    team.peer.approve(link).raise_for_status()
    team.peer.report(link, "success")
    assert missing() == [
        "1 more approval from lead, and not from an author",
        'the check "tests" to be reported by ci',
    ]
    team.lead.approve(link).raise_for_status()
    team.ci.report(link, "success")
    team.ci.report(link, "failure")
    team.peer.report(link, "success")
    assert missing() == ['the check "tests" to succeed; it says failure']
    team.ci.report(link, "success")
    assert team.author.change_list(link)["can_merge"]

    team.ci.commit(
        {f"{strict_shop.pay}/x": ""}, path=strict_shop.pay, branch="topic"
    ).raise_for_status()
    team.lead.approve(link).raise_for_status()
    team.ci.report(link, "success")
    assert missing() == ['the check "tests" to be reported by ci']


def test_a_tag_names_only_what_was_reviewed(guarded):
    api, pay, above = guarded.team.author, guarded.clone(), guarded.clone(guarded.path)
    on_main, disguised = pay.head(), above.commit({"tax.py": "0\n"})
    push(above, "origin", "main")
    beside = above.commit({"README": "beside\n"})
    for clone, file in ((pay, "tax.py"), (above, "pay/tax.py")):
        clone.commit({file: "0\n"})
        push(clone, "origin", "HEAD:refs/heads/topic")
        assert PROTECTED in refused(clone, "origin", "HEAD:refs/tags/v1")
    for path, target in [
        (guarded.pay, pay.head()),
        (guarded.pay, disguised),
        (f"{guarded.pay}/lib", pay.head()),
        (f"{guarded.pay}/missing", None),
        (guarded.path, above.head()),
        (guarded.path, pay.head()),
    ]:
        assert error(api.tag(path, "v1", target=target))[0] == 403
    push(pay, "origin", f"{on_main}:refs/tags/v1")
    push(above, "origin", f"{beside}:refs/tags/v1")
    assert ok(api.tag(guarded.pay, "v2"))["object_id"] == on_main
    ok(api.tag(guarded.pay, "v3", target=on_main))


def test_a_protected_import_keeps_its_default_branch(team, git):
    api, path, source = team.author, f"{KEPT_IMPORTS}/{unique()}", local(git, {"a": "a\n"})
    url, first = api.url(path), source.head()
    push(source, url, "main:master")
    second = source.commit({"a": "b\n"})
    push(source, url, "main:master", "main:refs/tags/v1")
    other = source.commit({"a": "c\n"})
    push(source, url, "main")
    for refspec in (f"+{first}:master", ":master", "main:refs/tags/v2"):
        assert PROTECTED in refused(source, url, refspec)
    assert "not moved by force" in refused(source, url, f"+{first}:refs/tags/v1")
    assert error(api.tag(path, "v2", target=other))[0] == 403
    assert error(api.remove_import(path))[0] == 403
    assert git.clone(url, "copy").head() == second
    team.server.admin("remove-import", path)
    assert api.info_refs(path).status_code == 404


def test_protecting_the_root_reviews_everything(make_server, team, git):
    config = {"git": team.server.config["git"], "monorepo": {"protected": [{"path": "/"}]}}
    own = Team(make_server(config))
    assert error(own.author.create("/doc", "a"))[0] == 403
    clone, doc = (
        git.clone(own.author.url("/.git"), "root"),
        git.clone(own.author.url("/doc"), "doc"),
    )
    clone.commit({"doc/a": "a\n", "project/b/c": "c\n"}, "Across roots")
    link = propose(clone)
    assert error(own.author.merge(link))[0] == 409
    own.land(link, strategy="merge")
    doc("pull", "--ff-only")
    assert doc("log", "--format=%s", "--", "a") == "Across roots"

    emptied = dict.fromkeys(clone("ls-files", "release").split())
    for number, files in enumerate([{"loose": ""}, {"third-party/x/y": ""}, emptied]):
        clone("fetch")
        clone("reset", "--hard", "origin/main")
        clone.commit(files)
        link = propose(clone, f"misfit-{number}")
        own.lead.approve(link).raise_for_status()
        assert own.lead.change_list(link)["missing"] == [error(own.lead.merge(link))[1]]
    own.server.restart()
    assert own.lead.change_lists()["total"] == 3
    own.server.admin("check")

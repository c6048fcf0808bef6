"""What lands is what the reviewer was shown, whatever happened to the history meanwhile."""

import pytest

from tests.monorepo.api import ok
from tests.support.tokens import issue
from tests.teamwork.team import LINES, error, propose, push, refused

PROTECTED = "MONO_PATH_PROTECTED"


def diffs(member, link):
    asked = {"pagination": {"page": 1, "per_page": 10}}
    found = ok(member.post(f"/cl/{link}/files-changed", **asked))["page"]["items"]
    return {each["path"]: each["data"] for each in found}


def test_a_stacked_one_that_merged_main_shows_just_what_it_would_change(shop):
    team, clone, other = shop.team, shop.clone(), shop.clone()
    # Of two common ancestors, Git names the newer first.
    clone.environment |= {"GIT_COMMITTER_DATE": "2090-01-01T00:00:00Z"}
    clone.commit({"a": "a\n"})
    parent = propose(clone, "parent")
    other.commit({"tax.py": LINES + "fix\n"})
    team.land(propose(other, "fix"))
    clone("pull", "--no-rebase", "--no-edit", "--strategy=ours")
    clone.commit({"b": "b\n"})
    child = propose(clone, "child")
    team.land(parent)

    assert set(team.lead.changed_files(child)) == {"b", "tax.py"}
    assert "\n-fix\n" in diffs(team.lead, child)["tax.py"]
    team.land(child)
    assert team.lead.text(f"{shop.pay}/tax.py") == LINES


def test_one_with_bases_that_conflict_is_compared_with_the_tip(shop):
    team, clone = shop.team, shop.clone(shop.path)
    start, one = clone.head(), clone.commit({"README": "one\n"})
    clone("reset", "--hard", start)
    two = clone.commit({"README": "two\n"})
    for ref, kept in (("main", one), ("refs/heads/topic", two)):
        joined = clone("commit-tree", "-m", "Join", "-p", one, "-p", two, f"{kept}^{{tree}}")
        push(clone, "origin", f"{joined}:{ref}")
    link = team.author.post("/cl", path=shop.path, branch="topic", title="").json()["link"]
    assert diffs(team.lead, link)["README"].endswith("-one\n+two\n")


def test_one_whose_first_commits_were_pushed_to_main_shows_the_rest(shop):
    clone = shop.clone(shop.path)
    first = clone.commit({"web/new": "new\n"})
    clone.commit({"web/new": None, "pay/tax.py": "0\n"})
    link = propose(clone)
    push(clone, "origin", f"{first}:main")
    assert shop.team.lead.changed_files(link) == {"web/new": "deleted", "pay/tax.py": "modified"}


def test_an_edit_that_follows_its_file_into_a_protected_directory_is_shown_there(shop):
    team, edit, move = shop.team, shop.clone(shop.path), shop.clone(shop.path)
    edit.commit({"web/page": LINES + "edited\n"})
    link = propose(edit, "edit")
    team.lead.approve(link).raise_for_status()
    move("mv", "web/page", "pay/page")
    move("commit", "--message=Move")
    team.land(propose(move, "move"))

    assert "lead approved before" in error(team.author.merge(link))[1]
    assert team.lead.changed_files(link) == {"web/page": "modified", "pay/page": "modified"}
    assert "\n+edited\n" in diffs(team.lead, link)["pay/page"]
    team.lead.post(f"/cl/{link}/comments", body="Here?", path="pay/page").raise_for_status()
    page = team.lead.http.get(f"{team.server.url}/-/reviews/{link}")
    assert (page.status_code, "pay/page" in page.text) == (200, True)
    team.land(link)


def test_an_approval_does_not_cover_a_file_that_a_later_merge_brought_into_the_change(shop):
    team, clone, other = shop.team, shop.clone(shop.path), shop.clone()
    # It never changes tax.py, until the commit in the middle counts as landed.
    decoy = clone.commit({"pay/tax.py": LINES + "fix\n"})
    clone.commit({"pay/tax.py": LINES, "pay/b": "b\n"})
    link = propose(clone)
    other.commit({"tax.py": LINES + "fix\n"})
    team.land(propose(other, "fix"))
    assert set(team.lead.changed_files(link)) == {"pay/b"}
    team.lead.approve(link).raise_for_status()
    clone("reset", "--hard", decoy)
    ok(team.author.merge(propose(clone, "decoy")))  # It changes nothing, so it needs nobody.

    assert error(team.author.merge(link))[0] == 409
    assert team.lead.text(f"{shop.pay}/tax.py") == LINES + "fix\n"


def test_its_base_does_not_move_back_however_many_merges_follow(shop):
    team, clone = shop.team, shop.clone(shop.path)
    clone.commit({"a": "a\n"})
    parent = propose(clone, "parent")
    clone.commit({"b": "b\n"})
    child = propose(clone, "child")
    ok(team.author.merge(parent))
    team.server.sql(
        """
        INSERT INTO monorepo_change_list
            (link, path, owner, title, head, status, merged_at, merge_commit)
        SELECT 'Z' || lpad(n::text, 7, '0'), $1, 'other', '', $2, 'Merged', now(), $2
        FROM generate_series(1, 1000) AS n
        """,
        *(shop.path, clone("rev-parse", "HEAD~2")),
    )
    assert team.lead.changed_files(child) == {"b": "new"}


def test_a_squash_from_before_the_directory_was_deleted_does_not_count(shop):
    team, web = shop.team, f"{shop.path}/web"
    clone = shop.clone(web)
    clone.commit({"a": "a\n"})
    parent = propose(clone, "parent")
    clone.commit({"b": "b\n"})
    child = propose(clone, "child")
    ok(team.author.merge(parent))
    ok(team.author.delete(shop.path, "web"))
    clone("switch", "--orphan", "anew")
    clone.commit({"other": "other\n"})
    push(clone, "origin", "HEAD:refs/heads/main")
    assert "was deleted after" in error(team.author.merge(child))[1]


def test_kept_commits_need_an_approver_who_may_write_all_that_they_change(shop):
    team, clone = shop.team, shop.clone()
    clone.commit({"tax.py": "0\n"})
    clone.commit({"tax.py": LINES, "lib/rates": "21\n"})
    link = propose(clone)
    token = issue(team.server, owner="rates", read=[shop.pay], write=[f"{shop.pay}/lib"])
    team.using(token).approve(link).raise_for_status()
    assert error(team.author.merge(link, strategy="merge"))[0] == 409
    ok(team.author.merge(link))


def test_one_that_creates_its_path_says_what_its_kept_commits_lack(team, git):
    path = team.new_path()
    clone = git.clone(team.author.url(path), "new")
    clone.commit({"README": "shop\n", "pay/tax.py": "0\n"})
    clone("rm", "-r", "pay")
    clone("commit", "--message=Undo")
    link = propose(clone)
    detail = team.author.change_list(link)
    assert not detail["can_merge"]
    assert error(team.author.merge(link))[1].endswith(detail["missing"][0])
    team.lead.approve(link).raise_for_status()
    assert team.author.change_list(link)["can_merge"]
    ok(team.author.merge(link))


def test_an_approval_outlives_its_token(shop):
    team, clone = shop.team, shop.clone()
    clone.commit({"tax.py": "0\n"})
    link = propose(clone)
    leaver = team.using(issue(team.server, owner="leaver", write=[shop.pay]))
    leaver.approve(link).raise_for_status()
    leaver.http.delete(f"/api/v1/tokens/{leaver.get('/me').json()['id']}").raise_for_status()
    assert leaver.get("/me").status_code == 401
    ok(team.author.merge(link))


@pytest.mark.parametrize("mode", ["120000", "160000"])
def test_no_link_takes_its_place_by_way_of_an_unrelated_history(shop, mode):
    clone = shop.clone(shop.path)
    tip, tree = clone.head(), clone("rev-parse", "HEAD^{tree}")
    apart = clone("commit-tree", "-m", "Apart", "HEAD:web")
    clone("rm", "-r", "--cached", "pay")
    target = clone("rev-parse", "HEAD:README") if mode == "120000" else apart
    clone("update-index", "--add", "--cacheinfo", f"{mode},{target},pay")
    linked = clone("commit-tree", "-m", "Link", "-p", tip, "-p", apart, clone("write-tree"))
    undone = clone("commit-tree", "-m", "Undo", "-p", tip, "-p", linked, tree)
    assert PROTECTED in refused(clone, "origin", f"{linked}:refs/tags/v1")
    assert PROTECTED in refused(clone, "origin", f"{undone}:main")
    joined = clone("commit-tree", "-m", "Join", "-p", tip, "-p", apart, tree)
    push(clone, "origin", f"{joined}:main")


def test_a_branch_below_does_not_pass_for_a_tag(shop):
    api, file = shop.team.author, f"{shop.pay}/tax.py"
    ok(api.tag(shop.path, "v1"))
    for name in ("v1", "refs/tags/v1"):
        api.commit({file: "0\n"}, path=shop.pay, branch=name).raise_for_status()
        assert api.get("/raw", path=file, rev=name).text == LINES
    assert api.get("/raw", path=file, rev="refs/heads/v1").text == "0\n"

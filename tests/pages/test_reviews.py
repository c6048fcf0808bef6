import pytest

from tests.pages.visitor import Visitor
from tests.provenance.team import Project
from tests.support import Git
from tests.support.tokens import issue

MARKUP = """"' planted=1><planted>"""


@pytest.fixture(scope="module")
def server(make_server):
    return make_server({"monorepo": {"protected": [{"path": "/release", "checks": ["tests"]}]}})


@pytest.fixture(scope="module")
def reviewer(server):
    return Visitor(server, issue(server, owner="reviewer", write=["/"]))


def propose(server, lab, reviewer, path):
    """A change list that adds a line, opened from the page that compares its branch."""
    project = Project(server, Git(lab.new_directory()))
    project.path, project.git = path, project.git.clone(server.git_url(path), "clone")
    project.commit(1, {"a.txt": "one\ntwo\n"})
    project.push("HEAD:refs/heads/topic")
    comparison = reviewer.get(reviewer.get(project.path, view="refs").link("Compare"))
    fields = {name: comparison.field(name) for name in ("proof", "path", "branch")}
    opened = reviewer.post("/-/reviews", **fields, title=MARKUP, description=MARKUP)
    return project, opened.address(opened.response.headers["location"])


def test_a_form_acts_only_on_the_head_that_its_page_showed(server, lab, reviewer):
    project, address = propose(server, lab, reviewer, "/project")
    page = reviewer.get(address)
    old = {"head": page.field("head"), "path": "a.txt", "line": 2}
    assert reviewer.submit(page, action="comment", body=MARKUP, **old).status == 303
    commented = reviewer.get(address)
    assert MARKUP in commented.texts("section", "thread")[0]
    assert not any("planted" in (tag, *names) for tag, names, _ in commented.elements)

    project.commit(2, {"a.txt": "one\nunseen\n"})
    project.push("HEAD:refs/heads/topic")
    for action in ("approve", "merge", "comment"):
        refused = reviewer.submit(page, action=action, body="Worth keeping", **old)
        assert (refused.status, refused.texts("textarea")) == (409, ["Worth keeping"])
    assert reviewer.submit(page, action="merge").status == 400
    assert not refused.texts("section", "thread")
    assert {"a.txt:2", "on an earlier version"} <= set(refused.texts("span", "tag"))

    assert reviewer.submit(page, action="close", **old).status == 303
    project.push(":refs/heads/topic")
    closed = reviewer.get(reviewer.get("/-/reviews", closed=1).link(MARKUP))
    assert "unseen" in closed.texts("code")
    for link in closed.values("href"):
        reviewer.get(closed.address(link))


def test_the_page_says_what_a_protected_directory_still_needs(server, lab, reviewer):
    _, address = propose(server, lab, reviewer, "/release")
    page = reviewer.get(address)
    assert "needs 1 more approval" in page.text and "pending: tests required" in page.text
    assert reviewer.submit(page, action="merge", head=page.field("head")).status == 409
    stranger = Visitor(server)
    assert "Sign in with a token that may write here" in stranger.get(address).text
    assert stranger.post(address, action="close", head=page.field("head")).status == 401
    assert "Open" in reviewer.get(address).texts("span", "tag")

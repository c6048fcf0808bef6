"""Files and sessions of the less usual kinds."""

import pytest

from tests.pages.visitor import Visitor
from tests.provenance.team import Project, function, settle
from tests.support import INGEST_TOKEN, Git
from tests.support.lfs import LfsApi, pointer_to
from tests.support.tokens import admin_token

PICTURE = b"\x89PNG\r\n\x1a\n\0 in LFS"


@pytest.fixture(scope="module")
def project(make_server, lab):
    project = Project(make_server(), Git(lab.new_directory()))
    LfsApi(project.server, project.path).put(PICTURE).raise_for_status()
    (project.git.path / "link.md").symlink_to("elsewhere")
    files = {"windows.py": "\ufeffa = 1\r\n\r\nb = 2", "binary": b"\0\1", "caf\udce9": b"caf\xe9\n"}
    first = project.commit(0, files | {"empty": "", "picture.png": pointer_to(PICTURE)})
    project.git("update-index", "--add", "--cacheinfo", f"160000,{first},module")
    project.git("commit", "--message", "Add a submodule")
    project.git("update-index", "--skip-worktree", "module")
    project.push()
    project.visitor = Visitor(project.server, INGEST_TOKEN)
    return project


@pytest.mark.parametrize("view", ["", "blame"])
@pytest.mark.parametrize(
    ("label", "lines"),
    [("windows.py", ["a = 1", "", "b = 2"]), ("caf", ["caf\ufffd"]), ("link.md", ["elsewhere"])],
)
def test_a_file_has_the_lines_that_git_counts(project, label, lines, view):
    address = project.visitor.get(project.path).link(label)
    assert project.visitor.get(address, view=view).texts("code") == lines


@pytest.mark.parametrize(
    ("name", "said"), [("binary", "is binary"), ("empty", "is empty"), ("module", "is a submodule")]
)
def test_an_entry_without_lines_says_what_it_is(project, name, said):
    assert said in project.visitor.get(f"{project.path}/{name}").text


def test_a_pointer_stands_for_its_lfs_object(project):
    page = project.visitor.get(f"{project.path}/picture.png")
    assert "Git LFS" in page.text
    assert project.visitor.get(page.address(page.values("src")[-1])).response.content == PICTURE


def test_a_page_that_was_seen_shows_a_later_push_and_no_erased_prompt(project):
    address, visitor = f"{project.path}/tax.py?view=blame", project.visitor
    session = project.session().prompt(1, "A private wish").edit(2, "tax.py", function("tax"))
    session.upload(project.server)
    for count, text in ((4, function("tax")), (5, function("tax") + "# Later\n")):
        project.land(count, {"tax.py": text})
        settle(project.api)
        page = visitor.get(address)
        assert (len(page.texts("code")), page.texts("a", "prompt")) == (count, ["A private wish"])
    admin = project.server.client(admin_token(project.server), "/api/v1")
    admin.post(f"/agent-capture/sessions/{session.capture_id}/erase").raise_for_status()
    erased = visitor.get(f"/-/sessions/{session.capture_id}")
    assert "was erased" in erased.text
    for page in (erased, visitor.get(address), visitor.get("/"), visitor.get(project.path)):
        assert "private wish" not in page.html


def test_the_last_change_is_the_one_that_git_names(project):
    git = project.git
    project.commit(10, {"deep/a/x": "1", "deep/b/y": "1", "deep/mode": "1"}, "Begin")
    git("switch", "--create", "side")
    project.commit(11, {"deep/b/y": "2"}, "Aside")
    git("switch", "-")
    project.commit(12, {"other": "1"}, "Elsewhere")
    git("merge", "--message", "Merge", "side")
    project.commit(13, {"deep/a/x": "2"}, "Edit")
    (git.path / "deep/mode").chmod(0o755)
    project.commit(14, {}, "Mode")
    project.land(15, {"other": "2"}, "Last")
    for name in ("", "deep", "deep/a", "deep/a/x", "deep/b", "deep/b/y", "deep/mode", "other"):
        shown = project.visitor.get(f"{project.path}/{name}").texts("a", "subject")
        assert shown == [git("log", "-1", "--format=%s", "--", name or ".")], name


def test_search_shows_the_marks_that_reorder_code(project):
    project.land(20, {"hidden.py": "is_admin = 1 # \u202e\r\n"})
    assert project.visitor.get("/-/search", q="is_admin").texts("code") == ["is_admin = 1 # U+202E"]

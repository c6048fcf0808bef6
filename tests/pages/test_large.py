"""What is too large for one page is cut, with a way to the rest."""

import pytest

from tests.pages.visitor import Visitor
from tests.provenance.team import Project, settle
from tests.support import INGEST_TOKEN, Git


@pytest.fixture(scope="module")
def project(make_server, lab):
    project = Project(make_server(), Git(lab.new_directory()))
    files = {f"wide/{number:04}": "" for number in range(1001)}
    project.land(0, files | {"a.txt": "".join(f"line {n}\n" for n in range(1, 5003))})
    project.visitor = Visitor(project.server, INGEST_TOKEN)
    return project


def test_a_directory_goes_on_on_its_next_page(project):
    first = project.visitor.get(f"{project.path}/wide")
    assert len(first.texts("a", "i-file")) == 1000
    assert project.visitor.get(first.link("Next")).texts("a", "i-file") == ["1000"]


def test_a_link_to_a_late_line_opens_the_page_that_has_it(project):
    visitor = project.visitor
    address = visitor.get("/-/search", q="line 5002").link("line 5002")
    assert address.endswith("page=2#L5002")
    for page in (visitor.get(address), visitor.get(address.replace("=source", "=blame"))):
        assert page.texts("code") == ["line 5001", "line 5002"]
        assert "L5002" in page.values("id")


def test_a_diff_is_paged_by_file_and_a_long_file_by_line(project):
    commit = project.visitor.get(project.path, view="commit")
    assert "Files 1 to 25 of 1,002" in commit.text
    assert "wide/1000" in project.visitor.get(commit.link("Last")).text
    whole = project.visitor.get(commit.link("4,603 more lines"))
    assert project.visitor.get(whole.link("Next")).texts("code")[-1] == "line 5002"


def test_a_link_to_a_turn_opens_the_page_that_has_it(project):
    session = project.session()
    for number in range(1, 403):
        session.prompt(0, f"Prompt {number} " + "long " * 5000 * (number == 402))
    address = f"/-/sessions/{session.upload(project.server).capture_id}"
    settle(project.api)
    later = project.visitor.get(project.visitor.get(address).link("Later turns"))
    assert [each for each in later.values("id") if each[0] == "t"] == ["t401", "t402"]
    assert project.visitor.get(later.link("Download this turn")).html.count("long") == 5000
    assert "t400" in project.visitor.get(later.link("Earlier turns")).values("id")

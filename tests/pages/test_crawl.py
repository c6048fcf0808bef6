"""One small project in which everything that a user can write is markup."""

from types import SimpleNamespace
from urllib.parse import quote

import pytest

from tests.pages.visitor import Visitor
from tests.provenance.team import Project, function, settle
from tests.support import PUSH_TOKEN, Git
from tests.support.tokens import admin_token, issue

# If it is ever taken for markup, an element or an attribute named `planted` appears.
MARKUP = """"' planted=1><planted>&amp;{{7*7}}"""
NAME = f"{MARKUP} #?%41.py"
README = f"""\
# Title
<planted><script>alert(1)</script><img src=x.svg onerror=alert(1) planted=1>
<a href="javascript:alert(1)" style="color:red" class="notice">x</a><form><input></form>

![far](https://elsewhere.invalid/a.png) ![far](//elsewhere.invalid/a.png) [near]({quote(NAME)}#L2)
```{MARKUP}
{MARKUP}
```
"""
AUDIT_OF_READS = {"agent_capture_access_audit"}


@pytest.fixture(scope="module")
def world(make_server, lab):
    server = make_server()
    project = Project(server, Git(lab.new_directory()))
    project.git.environment["GIT_AUTHOR_NAME"] = "x\"' planted=1 &amp;"
    code = f"# {MARKUP}\n{function('tax')}"
    token = issue(server, owner=MARKUP, label=MARKUP, write=["/project"])
    session = project.session().prompt(0, f"{MARKUP} [x](javascript:alert(1)) ![](//far.invalid/a)")
    session.reply(1, MARKUP, model=MARKUP).edit(1, NAME, code)
    call = session.claude.call("call", MARKUP, command=MARKUP)
    session.add(2, call, session.claude.answer("call", MARKUP, is_error=True)).upload(server, token)
    project.session(parent=session).prompt(1, MARKUP).upload(server, token)
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
    files = {NAME: code, "README.md": README, "x.svg": svg, "info/refs": "<planted>\n"}
    commit = project.land(5, files, f"{MARKUP}\n\n{MARKUP}")
    empty = project.git("mktree", input="")
    library = project.git("commit-tree", "-m", "Nothing yet", empty)
    project.git("push", server.git_url("/third-party/lib"), f"{library}:refs/heads/main")
    api = server.client(PUSH_TOKEN, "/api/v1")
    tag = {"name": "<planted>\"'", "path_context": project.path}
    api.post("/tags", json=tag).raise_for_status()
    status = {"path": project.path, "commit": commit, "context": MARKUP, "state": "failure"}
    api.post("/statuses", json=status | {"description": MARKUP}).raise_for_status()
    settle(server.client(admin_token(server), "/api/v1"))
    admin = Visitor(server, admin_token(server))
    before = stored(server)
    pages = admin.crawl()
    yield SimpleNamespace(
        server=server, path=project.path, admin=admin, pages=pages, before=before, commit=commit
    )
    assert not [each for each in server.log_records if each["level"] == "error"]


def stored(server):
    tables = server.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    counts = (f"SELECT '{name}', count(*) FROM {name}" for (name,) in tables)
    return dict(map(tuple, server.sql(" UNION ALL ".join(counts))))


def test_every_link_leads_to_a_page_and_stores_only_who_read_a_session(world):
    for part in ("=blame", "=history", "=commit", "=raw", "=archive", "=refs", "/info/refs/"):
        assert any(part in address for address in world.pages), part
    after = stored(world.server)
    assert {name for name in after if after[name] != world.before[name]} == AUDIT_OF_READS


def test_markup_stays_text(world):
    asked = [
        world.admin.get("/-/search", q=MARKUP, path=MARKUP, glob=MARKUP),
        world.admin.get("/-/search", q=MARKUP),
        world.admin.get("/-/sessions", owner=MARKUP),
        world.admin.get("/-/login", next=MARKUP),
        world.admin.get(f"/project/{quote(MARKUP)}", 404, rev=MARKUP),
    ]
    for page in (*world.pages.values(), *asked):
        for tag, attributes, _ in page.elements:
            assert "planted" not in (tag, *attributes)
            assert not any(name == "style" or name.startswith("on") for name in attributes)
            assert tag != "script" or "/static/pages.js" in f"/{attributes['src']}"
        assert all(page.address(each).startswith(world.server.url) for each in page.values("src"))
        assert not any("javascript:" in each for each in page.values("href"))
        if page.elements:
            assert "default-src 'none'" in page.response.headers["content-security-policy"]
    assert asked[1].texts("mark")[0] == MARKUP


def test_markup_is_shown_as_it_was_written(world):
    blame = world.admin.get(f"{world.path}/{quote(NAME)}", view="blame")
    assert blame.texts("code")[0] == f"# {MARKUP}"
    assert blame.texts("a", "prompt")[0].startswith(MARKUP)
    commit = world.admin.get(world.path, view="commit", rev=world.commit)
    assert commit.texts("h2")[0] == MARKUP
    assert f"failure: {MARKUP} {MARKUP}" in commit.text
    session = world.admin.get(blame.link("the edit"))
    assert session.texts("pre", "failure") == [MARKUP]
    assert "Sub-agent" in session.texts("b")
    readme = world.admin.get(world.path)
    assert readme.link("near") == f"{world.server.url}{world.path}/{quote(NAME)}#L2"


def test_no_file_of_a_repository_opens_as_a_page(world):
    for name, kind in (("x.svg", "image/svg+xml"), ("README.md", "application/octet-stream")):
        headers = world.admin.get(f"{world.path}/{name}", view="raw").response.headers
        assert headers["content-type"] == kind
        assert headers["content-disposition"].startswith("attachment")
        assert "sandbox" in headers["content-security-policy"]


def test_without_a_token_the_code_shows_no_sign_of_a_session(world):
    anonymous = Visitor(world.server)
    blame = anonymous.get(f"{world.path}/{quote(NAME)}", view="blame")
    commit = anonymous.get(world.path, view="commit", rev=world.commit)
    for page in (blame, commit, anonymous.get("/"), anonymous.get(world.path)):
        assert "far.invalid" not in page.html
        assert not any("-/sessions" in each for each in page.values("href"))
    assert "Sign in to see the prompts" in blame.text
    for address in ("/-/sessions", "/-/sessions/1", "/-/usage", "/-/tokens"):
        assert anonymous.get(address, 401).field("next") == address[1:]
    assert anonymous.get("/-/search", 401, q="tax", **{"in": "sessions"})


def test_another_owner_sees_the_code_but_not_its_prompts(world):
    other = Visitor(world.server, issue(world.server, owner="other"))
    blame = other.get(f"{world.path}/{quote(NAME)}", view="blame")
    assert "No session that you can read" in blame.text
    assert other.get("/-/sessions/1", 404).text == other.get("/-/sessions/999", 404).text
    other.get("/-/sessions/1", 404, view="raw", turn=1)
    assert "No session matches" in other.get("/-/search", q="planted").text
    assert "No usage" in other.get("/-/usage").text


@pytest.mark.parametrize("prefix", ["", "/mono"])
def test_links_stay_under_a_sub_path_whether_or_not_the_proxy_names_it(world, prefix):
    visitor = Visitor(world.server, **{"x-forwarded-prefix": prefix})
    for address in ("/", "/-/login", world.path, f"{world.path}/", f"{world.path}/README.md"):
        page = visitor.get(address)
        page.response.request.url = page.response.url.copy_with(path=f"/mono{address}")
        for each in (*page.values("href"), *page.values("src"), *page.values("action")):
            assert page.address(each).startswith(f"{world.server.url}/mono/"), each
    assert f"git clone {world.server.url}{prefix}{world.path} " in visitor.get(world.path).text


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/project/missing", 404),
        ("/project/%ff", 400),
        ("/project/a%00b", 400),
        ("/project?rev=%00", 400),
        ("/project?view=other", 400),
        ("/project?page=-1", 400),
        ("/project?view=history&cursor=x", 400),
        ("/project?view=archive&format=exe", 400),
        ("/project?view=compare&base=missing", 404),
        ("/project?view=commit&file=missing", 404),
        ("/project?view=raw", 404),
        ("/-/missing", 404),
        ("/-/sessions/x", 404),
        ("/-/sessions/1?turn=x", 400),
        ("/-/sessions/1?turn=99999999999", 200),
        ("/-/sessions?days=99999999999", 200),
        ("/-/usage?by=colour", 400),
        ("/-/search?q=(&regex=1", 200),
        ("/-/search?q=a%0Ab&cursor=x", 200),
    ],
)
def test_a_wrong_address_gets_a_page(world, address, status):
    assert world.admin.get(address, status).texts("h1")


def test_the_api_keeps_its_own_refusals(world):
    assert world.admin.get("/api/v1/missing", 404).html == ""
    assert world.admin.post("/project/missing").status == 404


def test_a_clone_url_opens_its_page(world):
    for address, page in ((f"{world.path}.git", world.path), ("/.git", "/")):
        moved = world.admin.get(address, 303)
        assert moved.address(moved.response.headers["location"]) == world.server.url + page

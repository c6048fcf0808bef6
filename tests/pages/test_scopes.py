import pytest

from tests.monorepo.confined import CLOSED, OUTSIDE, SCOPE, WORD, build_world
from tests.pages.visitor import Page, Visitor
from tests.provenance.team import AgentSession, settle
from tests.support import Git
from tests.support.tokens import admin_token

VIEWS = ("", "blame", "raw", "archive", "refs", "history", "commit", "compare")


@pytest.fixture(scope="module", params=["token", "review"])
def world(request, make_server, lab):
    server = make_server(CLOSED, form=request.param)
    world = build_world(server, Git(lab.new_directory()))
    world.server, world.admin = server, Visitor(server, admin_token(server))
    world.confined = Visitor(server, world.agent.token)
    world.addresses = [
        f"{path}?view={view}&rev={rev}"
        for view in VIEWS
        for path, rev in (
            (OUTSIDE, ""),
            (f"{OUTSIDE}/{WORD}.txt", ""),
            (f"/third-party/{WORD}/lib.c", ""),
            (SCOPE, f"{WORD}-root"),
            ("/project", world.ids["above"]),
        )
    ]
    if world.link:
        world.addresses.append(f"/-/reviews/{world.link}")
    else:
        session = AgentSession(OUTSIDE).prompt(0, f"Write the {WORD} line").upload(server)
        settle(server.client(admin_token(server), "/api/v1"))
        world.addresses.append(f"/-/sessions/{session.capture_id}")
    return world


def test_no_page_within_reach_tells_of_anything_outside(world):
    # The admin's visits come first, so that whatever the server remembers is there to leak.
    for address in ("/", "/project", "/project/team", "/-/search?q=line"):
        seen = world.admin.get(address).html
        assert WORD in seen or address == "/project"
    pages = world.confined.crawl() | {"search": world.confined.get("/-/search", q="line")}
    assert any(f"{SCOPE}/a.txt?view=blame" in address for address in pages)
    assert any("/third-party/lib/src/x.c" in address for address in pages)
    for address, page in pages.items():
        assert WORD not in page.html, address
        assert world.ids["commit"][:8] not in page.html, address


def test_a_page_outside_the_scopes_is_not_found(world):
    assert world.admin.get(world.addresses[-1])
    for address in world.addresses:
        assert Page(world.confined.http.get(address)).status == 404, address


def test_a_closed_server_shows_a_stranger_only_how_to_sign_in(world):
    stranger = Visitor(world.server)
    for address in ("/", "/-/search?q=line", "/project/missing", *world.addresses):
        assert stranger.get(address, 401).texts("h1") == ["Sign in"]

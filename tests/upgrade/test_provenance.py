"""What the first release stored is attributed and searchable, with no command."""

from tests.capture.support import secret
from tests.provenance.team import settle
from tests.upgrade.contents import PAY


def test_old_lines_have_their_prompts_in_every_directory(old_trunk, git):
    server = old_trunk.server
    settle(api := server.client(secret("agent"), "/api/v1"))
    for directory in ("/", "/project", PAY, f"{PAY}/src"):
        head = git("ls-remote", server.git_url(directory), "main").split()[0]
        blame = api.get("/provenance/blame", params={"path": f"{PAY}/src/tax.py", "rev": head})
        ranges = [
            (each["start"], each["end"], each["source"] and each["source"]["prompt"]["text"])
            for each in blame.json()["ranges"]
        ]
        assert ranges == [(1, 4, "Add the tax"), (5, 8, "Add the fee"), (9, 12, None)], directory
    (usage,) = api.get("/usage", params={"path": PAY}).json()["items"]
    assert (usage["lines_written"], usage["lines_landed"]) == (8, 8)


def test_old_sessions_are_searchable_and_erased_ones_are_not(old_trunk):
    settle(api := old_trunk.server.client(secret("agent"), "/api/v1"))

    def found(q):
        return [each["capture_id"] for each in api.get(f"/search/sessions?q={q}").json()["items"]]

    assert found("cents") == [old_trunk.ids["synced"]]
    assert found("backslash") == [old_trunk.ids["session"]]
    assert found("forget") == []

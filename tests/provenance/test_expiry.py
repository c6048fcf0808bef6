"""Erasure and retention leave no text or hash of a session in any table."""

import pytest

from tests.provenance.team import Project, function, settle
from tests.support import wait_until
from tests.support.tokens import admin_token

# Git stores its copy compressed, so only the session's can be found as text.
CODE = function("numbat")
HASHES = "SELECT encode(twin_key, 'hex') AS twin, triples FROM agent_capture_edit"
TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
OF_SESSIONS = """
    SELECT table_name FROM information_schema.columns
    WHERE table_schema = current_schema() AND column_name IN ('capture_id', 'edit_id')
"""


def tables_with(server, traces):
    names = [name for (name,) in server.sql(TABLES)]
    query = " UNION ".join(
        f"SELECT '{name}' FROM {name} AS t WHERE t::text ILIKE any($1)" for name in names
    )
    return {name for (name,) in server.sql(query, [f"%{each}%" for each in traces])}


def erase(server, project, session):
    project.api.post(f"/agent-capture/sessions/{session.capture_id}/erase").raise_for_status()


def expire(server, project, session):
    for table in ("session", "ingest_receipt"):
        server.sql(f"UPDATE agent_capture_{table} SET created_at = now() - interval '31 days'")
    server.restart()
    project.api = server.client(admin_token(server), "/api/v1")


@pytest.mark.parametrize("end", [erase, expire])
def test_nothing_of_a_session_is_left(make_server, git, end):
    server = make_server({"agent_capture": {"retention_days": 30}})
    project = Project(server, git)
    project.api = server.client(admin_token(server), "/api/v1")
    parent = project.session().prompt(0, "Ask the wombat").reply(1, "A quokka").upload(server)
    child = project.session(parent=parent).prompt(2, "Help the bilby").edit(3, "a.py", CODE)
    child.upload(server)
    project.land(10, {"a.py": CODE})
    assert project.prompts("a.py") == ["Ask the wombat"] * 4
    [edit] = server.sql(HASHES)
    traces = ["wombat", "quokka", "bilby", "numbat", edit["twin"], *edit["triples"]]
    derived = {f"agent_capture_{each}" for each in ("index", "turn", "passage", "edit")}
    assert tables_with(server, traces) >= derived

    end(server, project, parent)
    wait_until(lambda: not server.sql("SELECT FROM agent_capture_event LIMIT 1"))
    settle(project.api)
    assert tables_with(server, traces) == set()
    left = {name for (name,) in server.sql(OF_SESSIONS) if server.sql(f"SELECT FROM {name}")}
    assert left == {"agent_capture_access_audit", "agent_capture_tombstone"}
    assert project.prompts("a.py") == [None] * 4

import pytest

from tests.provenance.team import Project

PRICES = [{"model": "claude-sonnet-4-6", "input": 3, "cached_input": 0.3, "output": 15}]


@pytest.fixture(scope="module")
def server(make_server):
    server = make_server({"agent_capture": {"prices": PRICES}})
    yield server
    assert not [each for each in server.log_records if each["level"] == "error"]


@pytest.fixture
def project(server, git):
    return Project(server, git)

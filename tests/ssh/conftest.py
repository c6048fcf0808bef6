import pytest

from tests.monorepo.repositories import unique
from tests.support.ssh import SshUser

PUSHING = {"git": {"ssh_receive_pack": True}}


@pytest.fixture(scope="package")
def server(needs_ssh, lab):
    """Nobody reads without a key, and pushing is on."""
    config = {"git": PUSHING["git"] | {"max_push_bytes": 8_000_000}}
    config["monorepo"] = {"protected": [{"path": "/release/guarded", "approvals": 1}]}
    with lab.server(config, form="private", ssh=True) as server:
        yield server


@pytest.fixture
def place():
    return f"/project/{unique()}"


@pytest.fixture
def stranger(needs_ssh, tmp_path):
    return SshUser(tmp_path)


@pytest.fixture
def user(server, tmp_path):
    return SshUser(tmp_path).join(server, owner="dev", read=["/"], write=["/"])

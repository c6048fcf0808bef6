import pytest

from tests.client.relay import relay_to
from tests.client.user import User


@pytest.fixture(scope="package")
def server(lab):
    with lab.server() as server:
        yield server


@pytest.fixture
def user(server, tmp_path):
    return User(server, tmp_path)


@pytest.fixture
def relay(server):
    with relay_to(server) as relay:
        yield relay

import pytest

from tests.client.relay import relay_to
from tests.client.shell import Account
from tests.client.user import User
from tests.support import tokens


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


@pytest.fixture
def account(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Account(tmp_path)


@pytest.fixture(scope="package")
def issue(server):
    return lambda owner, **fields: tokens.issue(server, owner=owner, **fields)

"""Issued tokens for a running server."""

from weakref import WeakKeyDictionary

_admins = WeakKeyDictionary()


def admin_token(server):
    """The secret of the server's one admin token, whose owner is `root`."""
    return _admin(server)[0]


def issue(server, **fields):
    """The secret of a new token. Its owner is `holder` unless given."""
    return issue_token(server, **fields)["token"]


def issue_token(server, **fields):
    """The same, but the whole answer."""
    response = _admin(server)[1].post(
        f"{server.url}/api/v1/tokens", json={"owner": "holder"} | fields
    )
    assert response.status_code == 201, response.text
    return response.json()


def _admin(server):
    if server not in _admins:
        secret = server.admin("token", "create", "--owner=root", "--admin").stdout.strip()
        _admins[server] = secret, server.client(secret)
    return _admins[server]

"""The caller of an HTTP request: found by the router, asked for by the handler."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.auth.errors import DeadToken
from monotrunk.auth.keyring import Keyring
from monotrunk.errors import Unavailable
from monotrunk.web.request import ApiRequest, Principal


@dataclass(frozen=True)
class _Unusable:
    """A token that is dead, or met an outage. Only a route that asks who is calling fails."""

    failure: Callable[[], Exception]
    name = ANONYMOUS.name
    has_token = False


async def identify(keyring: Keyring, request: ApiRequest) -> Principal:
    """The router's hook. It refuses nobody, since each API has its own order of checks."""
    scheme, _, value = request.header(b"authorization").strip().partition(b" ")
    is_bearer = scheme.lower() == b"bearer"
    secret = value.strip() if is_bearer else _password(scheme, value.strip())
    try:
        return await keyring.identify(secret, is_bearer=is_bearer) if secret else ANONYMOUS
    except DeadToken:
        return _Unusable(DeadToken)
    except Unavailable as outage:
        return _Unusable(partial(Unavailable, str(outage)))


def caller_of(request: ApiRequest) -> Caller:
    """Anonymous if the request carries no token, or an unknown one that does not look issued."""
    request.was_asked_who = True
    if isinstance(request.principal, _Unusable):
        raise request.principal.failure()
    assert isinstance(request.principal, Caller)
    return request.principal


async def confirm_caller(request: ApiRequest) -> None:
    """After a long wait. Raises 401 if the token has been revoked or has expired meanwhile."""
    request.principal = await request.identify(request)
    caller_of(request)


def _password(scheme: bytes, credentials: bytes) -> bytes:
    if scheme.lower() != b"basic":
        return b""
    try:
        return base64.b64decode(credentials, validate=True).partition(b":")[2]
    except ValueError:
        return b""

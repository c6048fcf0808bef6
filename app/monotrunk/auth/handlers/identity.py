"""The caller of an HTTP request: found by the router, asked for by the handler."""

import base64

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.auth.keyring import Keyring
from monotrunk.web.request import ApiRequest


async def identify(keyring: Keyring, request: ApiRequest) -> Caller:
    """The router's hook. It refuses nobody, since each API has its own order of checks."""
    header = request.headers.get("authorization", "").encode("latin-1")
    scheme, _, value = header.strip().partition(b" ")
    is_bearer = scheme.lower() == b"bearer"
    secret = value.strip() if is_bearer else _password(scheme, value.strip())
    return await keyring.identify(secret, is_bearer=is_bearer) if secret else ANONYMOUS


def caller_of(request: ApiRequest) -> Caller:
    """Anonymous if the request carries no known token."""
    request.was_asked_who = True
    assert isinstance(request.principal, Caller)
    return request.principal


def _password(scheme: bytes, credentials: bytes) -> bytes:
    if scheme.lower() != b"basic":
        return b""
    try:
        return base64.b64decode(credentials, validate=True).partition(b":")[2]
    except ValueError:
        return b""

"""A browser's stand-in for a token: a secret of its own, which ends no later than the token."""

import hmac
import secrets
from datetime import timedelta

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.auth.errors import DeadToken
from monotrunk.auth.keyring import Keyring
from monotrunk.auth.token_secrets import digest
from monotrunk.storage.database import Database

LIFETIME = timedelta(days=30)


async def sign_in(keyring: Keyring, database: Database, token: str) -> str:
    """The new secret."""
    if not (await keyring.identify(token.encode(), is_bearer=True)).has_token:
        raise DeadToken
    secret = secrets.token_urlsafe(32)
    sealed = _sealed(secret, digest(token.encode()))
    await database.execute("auth/sign_in_insert", digest(secret.encode()), sealed, LIFETIME)
    return secret


async def signed_in_as(keyring: Keyring, database: Database, secret: str) -> Caller:
    """Anonymous if the sign-in or its token has ended."""
    sealed = await database.fetch_value("auth/sign_in_get", digest(secret.encode()))
    return await keyring.holder(_sealed(secret, sealed)) if sealed else ANONYMOUS


async def sign_out(database: Database, secret: str) -> None:
    await database.execute("auth/sign_in_delete", digest(secret.encode()))


def form_proof(secret: str) -> str:
    """What a form carries to show that this server wrote it for this browser."""
    return hmac.digest(secret.encode(), b"form", "sha256").hex()


def _sealed(secret: str, token_digest: bytes) -> bytes:
    """Its own inverse. A configured token may be guessable, so its plain hash is not stored."""
    pad = hmac.digest(secret.encode(), b"seal", "sha256")
    return bytes(a ^ b for a, b in zip(pad, token_digest, strict=True))

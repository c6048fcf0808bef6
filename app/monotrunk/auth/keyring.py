"""Turns a secret into a caller."""

import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.auth.errors import DeadToken
from monotrunk.auth.token_cache import TokenCache
from monotrunk.auth.token_secrets import PREFIX, digest, looks_issued
from monotrunk.config import Config, IngestToken, PushToken
from monotrunk.storage.chores import in_background
from monotrunk.storage.database import Database


class Keyring:
    def __init__(self, config: Config, issued: TokenCache) -> None:
        self._issued = issued
        # The configuration's rules see to it that no two of these share a secret.
        callers = {each.token: _pusher(each) for each in config.git.push_tokens}
        if config.agent_capture.enabled:
            callers |= {each.token: _producer(each) for each in config.agent_capture.ingest_tokens}
        self._configured = [(digest(secret.encode()), each) for secret, each in callers.items()]

    async def identify(self, secret: bytes, *, is_bearer: bool) -> Caller:
        """Anonymous for an unknown secret, and for an ingest token that is sent as a password.

        Raises `DeadToken` for one that starts as issued ones do, and is not live.
        """
        offered = digest(secret)
        found = [each for known, each in self._configured if hmac.compare_digest(known, offered)]
        if found:
            return found[0] if is_bearer or found[0].uses_code else ANONYMOUS
        caller = await self._issued.find(offered) if looks_issued(secret) else ANONYMOUS
        if not caller.has_token and secret.startswith(PREFIX):
            raise DeadToken
        return caller

    async def holder(self, secret_digest: bytes) -> Caller:
        """For a token that was accepted earlier. Anonymous once it has ended."""
        found = [each for known, each in self._configured if known == secret_digest]
        return found[0] if found else await self._issued.find(secret_digest)

    def forget_issued(self) -> None:
        """After a revocation, so that this process need not wait to hear of it."""
        self._issued.forget()


@asynccontextmanager
async def open_keyring(config: Config, database: Database) -> AsyncIterator[Keyring]:
    issued = TokenCache(database)
    try:
        async with in_background("tokens", issued.run_background):
            yield Keyring(config, issued)
    finally:
        await issued.close()


def _pusher(token: PushToken) -> Caller:
    return Caller(token.name, uses_code=True, paths=token.paths or ("/",))


def _producer(token: IngestToken) -> Caller:
    prefixes = tuple(map(_repo_prefix, token.paths)) or ("/",)
    return Caller(
        token.name, uses_sessions=True, paths=(), prefixes=prefixes, read_all=token.read_all
    )


def _repo_prefix(path: str) -> str:
    names = path.strip().replace("\\", "/").split("/")
    return "/" + "".join(f"{name}/" for name in names if name not in ("", "."))

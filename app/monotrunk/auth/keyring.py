"""Turns a secret into a caller."""

import hashlib
import hmac

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.config import Config, IngestToken, PushToken


class Keyring:
    def __init__(self, config: Config) -> None:
        # The configuration's rules see to it that no two of these share a secret.
        callers = {each.token: _pusher(each) for each in config.git.push_tokens}
        if config.agent_capture.enabled:
            callers |= {each.token: _producer(each) for each in config.agent_capture.ingest_tokens}
        self._configured = [(_digest(secret.encode()), each) for secret, each in callers.items()]

    async def identify(self, secret: bytes, *, is_bearer: bool) -> Caller:
        """Anonymous for an unknown secret, and for an ingest token that is sent as a password."""
        offered = _digest(secret)
        found = [each for known, each in self._configured if hmac.compare_digest(known, offered)]
        return found[0] if found and (is_bearer or found[0].uses_code) else ANONYMOUS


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


def _digest(secret: bytes) -> bytes:
    """Digests are compared, so that the time taken does not even tell a secret's length."""
    return hashlib.sha256(secret).digest()

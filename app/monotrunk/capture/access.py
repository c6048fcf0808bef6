"""Who is calling, and which sessions they may touch."""

import hashlib
import hmac
from collections.abc import Iterable
from dataclasses import dataclass

from monotrunk.capture.errors import Unauthorized
from monotrunk.capture.paths import token_prefixes
from monotrunk.config import IngestToken


@dataclass(frozen=True)
class Caller:
    name: str
    prefixes: tuple[str, ...]
    read_all: bool

    def covers(self, repo_id: str) -> bool:
        return f"{repo_id}/".startswith(self.prefixes)

    @property
    def readable_producer(self) -> str | None:
        """The one producer whose sessions this caller reads, or None for every producer."""
        return None if self.read_all else self.name


class Keyring:
    def __init__(self, tokens: Iterable[IngestToken]) -> None:
        # Hashes all have one length, so comparing them reveals nothing about a secret's length.
        self._callers = [
            (
                hashlib.sha256(token.token.encode()).digest(),
                Caller(token.name, token_prefixes(token.paths), token.read_all),
            )
            for token in tokens
        ]

    def authenticate(self, authorization: str) -> Caller:
        scheme, _, secret = authorization.encode("latin-1").partition(b" ")
        offered = hashlib.sha256(secret.strip()).digest()
        matches = [caller for known, caller in self._callers if hmac.compare_digest(known, offered)]
        if scheme.lower() != b"bearer" or not matches:
            raise Unauthorized
        return matches[0]

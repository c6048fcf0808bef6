"""Who is asking, and what their push token lets them do."""

import base64
import hashlib
import hmac
import time
from dataclasses import dataclass

from starlette.requests import Request

from monotrunk.config import Config, PushToken
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import not_covered, unauthenticated
from monotrunk.web.errors import ApiError


@dataclass(frozen=True)
class Caller:
    token: PushToken | None = None  # A known one, if it was sent.
    is_scoped: bool = False  # Whether the token's paths limit this request.

    @property
    def name(self) -> str:
        return self.token.name if self.token else "anonymous"

    def covers(self, path: str) -> bool:
        """`..` is not resolved here: every route refuses it before it touches data."""
        if not (self.is_scoped and self.token and self.token.paths):
            return True
        rooted = path if path.startswith("/") else f"/{path}"
        return any(paths.is_within(rooted.rstrip("/"), prefix) for prefix in self.token.paths)

    def require(self, *written: str) -> None:
        for path in written:
            if not self.covers(path):
                raise not_covered(path)


class Access:
    def __init__(self, config: Config) -> None:
        git = config.git
        self._is_open = git.push_auth == "none"
        self._reads_need_token = not git.anonymous_access
        self._proposals_are_open = config.monorepo.push_policy == "review" and git.anonymous_access
        self._tokens = [(_digest(each.token.encode()), each) for each in git.push_tokens]
        self._per_minute = config.monorepo.anonymous_writes_per_minute
        self._allowance = float(self._per_minute)
        self._refilled = time.monotonic()

    def has_token(self, request: Request) -> bool:
        return self._identify(request) is not None

    def reader(self, request: Request) -> Caller:
        token = self._identify(request)
        if self._reads_need_token and not token:
            raise unauthenticated()
        return Caller(token)

    def writer(self, request: Request) -> Caller:
        """For a write that nothing stands in the way of."""
        if self._is_open:
            return Caller()
        token = self._identify(request)
        if not token:
            raise unauthenticated()
        return Caller(token, is_scoped=True)

    def editor(self, request: Request) -> Caller:
        """For an API write to the monorepo, which the Review form may let anyone propose."""
        return self.reader(request) if self._proposals_are_open else self.writer(request)

    def ration(self, caller: Caller) -> None:
        """Counts one piece of permanent state against the rate allowed without a token."""
        if caller.token:
            return
        now = time.monotonic()
        earned = (now - self._refilled) * self._per_minute / 60
        self._allowance, self._refilled = min(self._allowance + earned, self._per_minute), now
        if self._allowance < 1:
            raise ApiError(
                429,
                f"rate limit of {self._per_minute} a minute for requests without a token "
                "(monorepo.anonymous_writes_per_minute)",
            )
        self._allowance -= 1

    def _identify(self, request: Request) -> PushToken | None:
        secret = _secret(request.headers.get("authorization", ""))
        if not secret:
            return None
        digest = _digest(secret)
        matches = [token for known, token in self._tokens if hmac.compare_digest(known, digest)]
        return matches[0] if matches else None


def _secret(header: str) -> bytes:
    scheme, _, value = header.encode("latin-1").strip().partition(b" ")
    if scheme.lower() == b"basic":
        try:
            return base64.b64decode(value.strip(), validate=True).partition(b":")[2]
        except ValueError:
            return b""
    return value.strip() if scheme.lower() == b"bearer" else b""


def _digest(secret: bytes) -> bytes:
    """Digests are compared, so that the time taken does not even tell a secret's length."""
    return hashlib.sha256(secret).digest()

"""Who may read and write the monorepo in this deployment's form."""

import time
from dataclasses import replace
from functools import lru_cache

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.config import Config
from monotrunk.monorepo.errors import unauthenticated
from monotrunk.web.errors import ApiError


class Access:
    """Each check returns the caller to act as, which may be put through another check."""

    def __init__(self, config: Config) -> None:
        git = config.git
        self._is_open = git.push_auth == "none"
        self._reads_need_token = not git.anonymous_access
        self._proposals_are_open = config.monorepo.push_policy == "review" and git.anonymous_access
        self._per_minute = config.monorepo.anonymous_writes_per_minute
        self._allowance = float(self._per_minute)
        self._refilled = time.monotonic()

    def reader(self, caller: Caller) -> Caller:
        if caller.uses_code:
            return self._admitted(caller, is_scoped=False)
        if self._reads_need_token:
            raise unauthenticated()
        return ANONYMOUS

    def writer(self, caller: Caller) -> Caller:
        """For a write that nothing stands in the way of."""
        if self._is_open:  # An issued token adds no right here, but names its owner.
            return ANONYMOUS if caller.token_id is None else Caller(caller.name)
        if not caller.uses_code:
            raise unauthenticated()
        return self._admitted(caller, is_scoped=True)

    def editor(self, caller: Caller) -> Caller:
        """For an API write to the monorepo, which the Review form may let anyone propose."""
        return self.reader(caller) if self._proposals_are_open else self.writer(caller)

    def ration(self, caller: Caller) -> None:
        """Counts one piece of permanent state against the rate allowed without a token."""
        if caller.uses_code:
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

    def _admitted(self, caller: Caller, *, is_scoped: bool) -> Caller:
        """Where anyone may read everything, no token reads less."""
        read = caller.read if self._reads_need_token else ANONYMOUS.read
        return _with_rights(caller, is_scoped, read)


@lru_cache(maxsize=1024)  # Each request passes here several times.
def _with_rights(caller: Caller, is_scoped: bool, read: tuple[str, ...]) -> Caller:
    return replace(caller, is_scoped=is_scoped, read=read)

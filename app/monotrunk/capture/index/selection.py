"""The sessions that a search or a sum is over."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Self

from monotrunk.auth.caller import Caller
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.paths import as_prefix, narrow
from monotrunk.capture.tenant import Tenant
from monotrunk.web.scalars import parse_time


class SessionSelection(NamedTuple):
    path: str = ""
    owner: str | None = None
    agent: str | None = None
    since: datetime | None = None

    @classmethod
    def from_query(cls, query: Mapping[str, Any]) -> Self:
        since = parse_time("since", query.get("since"))
        return cls(query.get("path", ""), query.get("owner"), query.get("agent"), since)

    def prefixes(self, caller: Caller) -> Sequence[str]:
        """Of the repos, narrowed to what the caller may read."""
        prefixes = narrow(require_capture_token(caller).prefixes, as_prefix(self.path.strip()))
        return prefixes if caller.readable_producer in (None, self._owner(caller)) else []

    def parameters(self, tenant: Tenant, caller: Caller) -> tuple[object, ...]:
        """The first seven of a query, narrowed in the same way."""
        readable = self.prefixes(caller), self._owner(caller), caller.readable_uploader
        return *tenant.scope, *readable, self.agent, self.since

    def _owner(self, caller: Caller) -> str | None:
        return caller.readable_producer if self.owner is None else self.owner

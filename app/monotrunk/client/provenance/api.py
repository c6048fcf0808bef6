"""The routes that join code and sessions, as methods."""

import time
from collections.abc import Iterator, Mapping
from typing import Any, cast

import httpx

from monotrunk.client.api import PAGE_SIZE, CaptureApi, Refused
from monotrunk.errors import UserError
from monotrunk_models.provenance import CommitProvenance, IndexStatus, SourcedBlame, UsageRow
from monotrunk_models.turns import SessionHitPage, Turn

INDEX_WAIT_SECONDS = 5
POLL_SECONDS = 0.1
# A longer queue, as after an upgrade, will not be gone within the wait.
MAX_AWAITED = 200

Filters = Mapping[str, str | None]


class ProvenanceApi(CaptureApi):
    """What the server lacks and what the token may not read are alike None."""

    retry_waits = (0.25, 0.5, 1, 2)

    def await_index(self) -> IndexStatus:
        """What is still not indexed after a short wait."""
        deadline = time.monotonic() + INDEX_WAIT_SECONDS
        while status := self._find("provenance/status", {}):
            behind = status["sessions_behind"] + status["landings_behind"]
            if not 0 < behind <= MAX_AWAITED or time.monotonic() >= deadline:
                return cast(IndexStatus, status)
            time.sleep(POLL_SECONDS)
        raise self._not_the_api()

    def blame(self, path: str, rev: str) -> SourcedBlame | None:
        return cast(SourcedBlame | None, self._find("provenance/blame", {"path": path, "rev": rev}))

    def commit(self, path: str, rev: str) -> CommitProvenance | None:
        found = self._find("provenance/commit", {"path": path, "rev": rev})
        return cast(CommitProvenance | None, found)

    def last_commit(self, path: str, rev: str = "") -> str | None:
        """The latest one, up to `rev`, that changed `path`."""
        log = self._find("history/log", {"path": path, "rev": rev, "limit": "1"})
        return str(log["items"][0]["id"]) if log and log["items"] else None

    def content(self, path: str, rev: str) -> bytes:
        return self._send(self._get("raw", {"path": path, "rev": rev})).content

    def turns(self, capture_id: int, start: int) -> Iterator[Turn]:
        return self._items(f"/sessions/{capture_id}/turns", {"start": str(start)})

    def search(self, filters: Filters, limit: int, cursor: str | None) -> SessionHitPage:
        found: SessionHitPage = {"items": [], "next_cursor": cursor}
        while wanted := min(PAGE_SIZE, limit - len(found["items"])):
            query = {**filters, "limit": str(wanted), "cursor": found["next_cursor"]}
            page = self._json(self._get("search/sessions", query))
            found = {"items": found["items"] + page["items"], "next_cursor": page["next_cursor"]}
            if page["next_cursor"] is None:
                break
        return found

    def usage(self, filters: Filters) -> Iterator[UsageRow]:
        return self._items(f"{self._name}/api/v1/usage", _given(filters))

    def _find(self, route: str, query: Filters) -> Any:
        try:
            return self._json(self._get(route, query))
        except Refused as refusal:
            if refusal.status != httpx.codes.NOT_FOUND:
                raise
            return None

    def _get(self, route: str, query: Filters) -> httpx.Request:
        return self._http.build_request("GET", f"{self._name}/api/v1/{route}", params=_given(query))

    def _not_the_api(self) -> UserError:
        return UserError(
            f"{self._name} has no index of sessions; check the URL, and that the server is "
            "up to date and has agent_capture.enabled = true."
        )


def _given(query: Filters) -> dict[str, str]:
    return {name: value for name, value in query.items() if value}

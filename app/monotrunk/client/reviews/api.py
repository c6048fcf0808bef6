"""The change-list routes as methods."""

from collections.abc import Iterator
from itertools import count
from typing import Any, cast

import orjson

from monotrunk.client.api import ServerApi
from monotrunk.errors import UserError
from monotrunk_models.monorepo import (
    ChangedFile,
    ChangeListDetail,
    ChangeListFilter,
    ChangeListSummary,
    FileDiff,
    MergeChangeListRequest,
)
from monotrunk_models.review import Comment, CommentRequest, OpenChangeListRequest

_LISTED_AT_ONCE = 100
_DIFFS_AT_ONCE = 10


class ReviewApi(ServerApi):
    prefix = "api/v1"
    # Repeating a request whose answer was lost would post a second comment.
    retry_waits = ()

    def change_lists(self, wanted: ChangeListFilter) -> Iterator[ChangeListSummary]:
        for page in count(1):
            pagination = {"page": page, "per_page": _LISTED_AT_ONCE}
            found = self._post("/cl/list", {"pagination": pagination, "additional": wanted})["data"]
            yield from found["items"]
            if page * _LISTED_AT_ONCE >= found["total"]:
                return

    def detail(self, link: str) -> ChangeListDetail:
        return cast(ChangeListDetail, self._call("GET", f"/cl/{link}/detail")["data"])

    def files(self, link: str) -> list[ChangedFile]:
        return cast(list[ChangedFile], self._call("GET", f"/cl/{link}/files-list")["data"])

    def diffs(self, link: str) -> Iterator[FileDiff]:
        for page in count(1):
            asked = {"pagination": {"page": page, "per_page": _DIFFS_AT_ONCE}}
            found = self._post(f"/cl/{link}/files-changed", asked)["data"]["page"]
            yield from found["items"]
            if page * _DIFFS_AT_ONCE >= found["total"]:
                return

    def comments(self, link: str) -> Iterator[Comment]:
        return self._items(f"/cl/{link}/comments", {})

    def open(self, request: OpenChangeListRequest) -> str:
        return str(self._post("/cl", request)["link"])

    def comment(self, link: str, request: CommentRequest) -> None:
        self._post(f"/cl/{link}/comments", request)

    def approve(self, link: str, head: str) -> None:
        self._post(f"/cl/{link}/approve", {"head": head})

    def merge(self, link: str, request: MergeChangeListRequest) -> None:
        self._post(f"/cl/{link}/merge", request)

    def close_change_list(self, link: str) -> None:
        self._call("POST", f"/cl/{link}/close")

    def reopen(self, link: str) -> None:
        self._call("POST", f"/cl/{link}/reopen")

    def _post(self, route: str, body: object) -> Any:
        return self._call("POST", route, orjson.dumps(body))

    def _not_the_api(self) -> UserError:
        return UserError(
            f"{self._name} has no change lists; check the URL, and that the server has a "
            "monorepo.protected entry."
        )

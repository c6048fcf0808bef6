"""Keyset paging by row id, for every list that answers `items` and `next_cursor`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from monotrunk.storage.database import Row
from monotrunk.web.refusals import BadRequest
from monotrunk.web.scalars import parse_int

_DEFAULT_LIMIT = 50
_MAX_LIMIT = 200


@dataclass(frozen=True)
class PageRequest:
    limit: int = _DEFAULT_LIMIT
    cursor: int | None = None

    @classmethod
    def parse(cls, query: Mapping[str, str]) -> Self:
        limit = parse_int(query["limit"]) if "limit" in query else _DEFAULT_LIMIT
        if limit is None or not 0 < limit < 2**32:
            raise BadRequest("invalid limit")
        text = query.get("cursor", "")
        cursor = parse_int(text)
        if cursor is None and text.strip(" "):
            raise BadRequest("invalid cursor")
        return cls(min(limit, _MAX_LIMIT), cursor)

    @property
    def after(self) -> int:
        return self.cursor or 0

    @property
    def rows_to_fetch(self) -> int:
        """One more than the page holds, to learn whether another page follows."""
        return self.limit + 1

    def cut(self, rows: list[Row]) -> tuple[list[Row], str | None]:
        """The page's rows and the cursor of the next page."""
        if len(rows) <= self.limit:
            return rows, None
        return rows[: self.limit], str(rows[self.limit - 1]["id"])

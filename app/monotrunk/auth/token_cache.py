"""What this process knows of issued tokens, which is never older than a second and a half.

One query at a time asks about every secret that is waiting, so neither a crowd with one token nor
a stream of guesses takes more than one connection. Only live tokens are remembered.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.errors import Unavailable
from monotrunk.storage.chores import repeat
from monotrunk.storage.database import Database, Row

_TRUSTED_SECONDS = 1.5
# A token in use is asked about again from this age, so that its requests never wait.
_REFRESH_SECONDS = 0.5
_WAIT_SECONDS = 10
_PAUSE_AFTER_MISS_SECONDS = 0.01
_UPKEEP_SECONDS = 2
_LAST_UPKEEP_SECONDS = 1


@dataclass
class _Known:
    caller: Caller
    refresh_at: float
    trusted_until: float


class TokenCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[bytes, _Known] = {}
        # By digest. An answer is None if the database gave none.
        self._questions: dict[bytes, asyncio.Future[Caller | None]] = {}
        self._has_questions = asyncio.Event()
        self._last_used: dict[int, float] = {}

    async def find(self, digest: bytes) -> Caller:
        """Anonymous unless the token is live. Raises `Unavailable` if that cannot be told."""
        known, now = self._known.get(digest), time.monotonic()
        if known and now < known.trusted_until:
            caller = known.caller
            if now >= known.refresh_at:
                known.refresh_at = known.trusted_until
                self._ask(digest)
        else:
            caller = await self._wait_for(self._ask(digest))
        if caller.token_id is not None:
            self._last_used[caller.token_id] = time.time()
        return caller

    def forget(self) -> None:
        self._known.clear()

    async def run_background(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(repeat("token look-up", self._answer_questions, 0))
            tasks.create_task(repeat("token upkeep", self._keep_up, _UPKEEP_SECONDS))

    async def close(self) -> None:
        with suppress(Unavailable, TimeoutError):
            await asyncio.wait_for(self._keep_up(), _LAST_UPKEEP_SECONDS)

    def _ask(self, digest: bytes) -> asyncio.Future[Caller | None]:
        if digest not in self._questions:
            self._questions[digest] = asyncio.get_running_loop().create_future()
            self._has_questions.set()
        return self._questions[digest]

    async def _wait_for(self, answer: asyncio.Future[Caller | None]) -> Caller:
        await asyncio.wait([answer], timeout=_WAIT_SECONDS)
        caller = answer.result() if answer.done() else None
        if caller is None:
            raise Unavailable("database: a token could not be checked")
        return caller

    async def _answer_questions(self) -> None:
        await self._has_questions.wait()
        self._has_questions.clear()
        questions, self._questions = self._questions, {}
        # Ages count from before the query, so a slow answer is trusted no later for it.
        asked_at = time.monotonic()
        rows = None
        try:
            rows = await self._database.fetch("auth/token_find", list(questions))
        finally:
            if rows is None:
                for answer in questions.values():
                    answer.set_result(None)
                await asyncio.sleep(_PAUSE_AFTER_MISS_SECONDS)
        live = {row["secret_hash"]: _known(row, asked_at) for row in rows}
        for digest, answer in questions.items():
            self._known.pop(digest, None)
            answer.set_result(live[digest].caller if digest in live else ANONYMOUS)
        self._known |= live
        if len(live) < len(questions):
            await asyncio.sleep(_PAUSE_AFTER_MISS_SECONDS)

    async def _keep_up(self) -> None:
        now = time.monotonic()
        self._known = {key: each for key, each in self._known.items() if now < each.trusted_until}
        used, self._last_used = self._last_used, {}
        if not used:
            return
        moments = [datetime.fromtimestamp(each, UTC) for each in used.values()]
        try:
            await self._database.execute("auth/token_mark_used", list(used), moments)
        except BaseException:
            self._last_used = used | self._last_used
            raise


def _known(row: Row, asked_at: float) -> _Known:
    left = _TRUSTED_SECONDS if row["seconds_left"] is None else row["seconds_left"]
    return _Known(
        holder_of(row), asked_at + _REFRESH_SECONDS, asked_at + min(left, _TRUSTED_SECONDS)
    )


def holder_of(row: Row) -> Caller:
    read, uses_sessions = tuple(row["read_paths"]), row["sessions"] != "none"
    return Caller(
        row["owner"],
        uses_code=True,
        uses_sessions=uses_sessions,
        paths=tuple(row["write_paths"]),
        read=read,
        prefixes=tuple(f"{each.removesuffix('/')}/" for each in read) if uses_sessions else (),
        read_all=row["sessions"] == "all",
        token_id=row["id"],
        is_admin=row["is_admin"],
        is_delegated=bool(row["issuer_ids"]),
    )

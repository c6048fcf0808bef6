"""File locks. Each is on a monorepo path, and every clone sees it from its own root."""

from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import not_found, quoted
from monotrunk.monorepo.lfs.access import Admitted
from monotrunk.monorepo.service import Monorepo
from monotrunk.storage.database import Row
from monotrunk.web.errors import ApiError
from monotrunk.web.scalars import format_time, parse_int
from monotrunk_models.lfs import LfsLock, LfsLockPage, LfsLockVerdict

_MAX_PAGE = 1000


class AlreadyLocked(ApiError):
    def __init__(self, lock: LfsLock) -> None:
        super().__init__(409, f"{quoted(lock['path'])} is locked by {lock['owner']['name']}")
        self.lock = lock


async def lock(monorepo: Monorepo, locker: Admitted, file: str) -> LfsLock:
    path, database = paths.join(locker.directory, file), monorepo.database
    fault = paths.character_fault(path) or paths.spelling_fault(path) or paths.limit_fault(path)
    paths.refuse(path, fault or (None if file else "path must name a file"))
    locker.caller.require(path)
    while True:  # Again, if the lock in the way has just ended.
        if row := await database.fetch_one("monorepo/lfs_lock_insert", path, locker.caller.name):
            return _lock(locker, row)
        if row := await database.fetch_one("monorepo/lfs_lock_find", None, path):
            raise AlreadyLocked(_lock(locker, row))


async def unlock(monorepo: Monorepo, locker: Admitted, lock_id: str, *, force: bool) -> LfsLock:
    row = await _find(monorepo, locker, lock_id, None)
    if row is None:
        raise not_found("no such lock")
    locker.caller.require(row["path"])
    ended = _lock(locker, row)
    if row["owner"] != locker.caller.name and not force:
        raise ApiError(
            403, f"{quoted(ended['path'])} is locked by {row['owner']}; use --force to unlock it"
        )
    await monorepo.database.execute("monorepo/lfs_lock_delete", row["id"])
    return ended


async def find_locks(
    monorepo: Monorepo, reader: Admitted, lock_id: str | None, file: str | None
) -> LfsLockPage:
    row = await _find(monorepo, reader, lock_id, file)
    return {"locks": [_lock(reader, row)] if row else []}


async def list_locks(monorepo: Monorepo, reader: Admitted, cursor: str, limit: int) -> LfsLockPage:
    limit = min(limit or _MAX_PAGE, _MAX_PAGE)
    rows = await monorepo.database.fetch(
        "monorepo/lfs_lock_list", reader.directory.rstrip("/"), cursor, limit + 1
    )
    page: LfsLockPage = {"locks": [_lock(reader, row) for row in rows[:limit]]}
    if len(rows) > limit:
        page["next_cursor"] = page["locks"][-1]["path"]
    return page


async def verify_locks(
    monorepo: Monorepo, locker: Admitted, cursor: str, limit: int
) -> LfsLockVerdict:
    page = await list_locks(monorepo, locker, cursor, limit)
    verdict: LfsLockVerdict = {"ours": [], "theirs": []}
    for each in page["locks"]:
        is_ours = each["owner"]["name"] == locker.caller.name
        (verdict["ours"] if is_ours else verdict["theirs"]).append(each)
    if "next_cursor" in page:
        verdict["next_cursor"] = page["next_cursor"]
    return verdict


async def _find(
    monorepo: Monorepo, admitted: Admitted, lock_id: str | None, file: str | None
) -> Row | None:
    """The lock below the directory that has the id and the file, as far as they are given."""
    number = None if lock_id is None else parse_int(lock_id)
    path = None if file is None else paths.join(admitted.directory, file)
    for row in await monorepo.database.fetch("monorepo/lfs_lock_find", number, path):
        is_named = (lock_id is None or number == row["id"]) and path in (None, row["path"])
        if is_named and paths.is_below(row["path"], admitted.directory):
            return row
    return None


def _lock(admitted: Admitted, row: Row) -> LfsLock:
    return {
        "id": str(row["id"]),
        "path": paths.relative(row["path"], admitted.directory)[1:],
        "locked_at": format_time(row["locked_at"].replace(microsecond=0)),
        "owner": {"name": row["owner"]},
    }

"""Which sessions a caller may read and write. Every operation passes through here."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.refusals import NotFound, StateConflict


def require_repo(caller: Caller, repo_id: str) -> None:
    if not require_capture_token(caller).covers_repo(repo_id):
        raise NotFound


async def readable_session(tenant: Tenant, caller: Caller, capture_id: int) -> Row:
    require_capture_token(caller)
    session = await tenant.database.fetch_one("capture/session_get", *tenant.scope, capture_id)
    if session is None or caller.readable_producer not in (None, session["producer_id"]):
        raise NotFound
    _require_in_reach(caller, session)
    return session


async def require_writable(tenant: Tenant, caller: Caller, capture_id: int) -> None:
    """Refuses early, and takes no lock. `write_to` decides again once it holds the session."""
    session = await readable_session(tenant, caller, capture_id)
    require_producer(caller, session)
    if session["tombstoned"]:
        raise StateConflict


def require_producer(caller: Caller, session: Row) -> None:
    _require_in_reach(caller, session)
    if session["producer_id"] != caller.name:
        raise NotFound


def _require_in_reach(caller: Caller, session: Row) -> None:
    require_repo(caller, session["repo_id"])
    if caller.readable_uploader not in (None, session["token_id"]):
        raise NotFound

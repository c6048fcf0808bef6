"""Creating, reading and listing sessions."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.fields import check_id
from monotrunk.capture.sessions.permissions import readable_session, require_producer, require_repo
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite
from monotrunk.capture.stored_json import fingerprint
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.refusals import StateConflict
from monotrunk.web.scalars import format_optional_time, format_time, parse_time
from monotrunk_models.capture import Session, SessionCreated, SessionPut


async def require_usable_identity(
    tenant: Tenant, caller: Caller, repo_id: str, client_session_id: str
) -> None:
    """Refuses early, and takes no lock. `put_session` decides again."""
    identity = _identity(tenant, caller, repo_id, client_session_id)
    if await tenant.database.fetch_value("capture/tombstone_exists_by_identity", *identity):
        raise StateConflict


async def put_session(
    tenant: Tenant, caller: Caller, repo_id: str, client_session_id: str, body: SessionPut
) -> SessionCreated:
    """`repo_id` is as `parse_repo_id` returns it."""
    identity = _identity(tenant, caller, repo_id, client_session_id)
    kind = body["session_kind"]
    started_at = parse_time("started_at", body.get("started_at"))
    ended_at = parse_time("ended_at", body.get("ended_at"))
    key = ReceiptKey("session.put", client_session_id)
    asked = fingerprint([*identity, kind, *map(format_optional_time, (started_at, ended_at))])

    async with tenant.session_turns.take(identity), tenant.database.transaction() as transaction:
        await transaction.execute(
            "capture/session_insert", *identity, kind, started_at, ended_at, caller.token_id
        )
        session = await transaction.fetch_one("capture/session_get_by_identity", *identity, kind)
        assert session is not None, "sessions are never deleted"
        require_producer(caller, session)
        if await transaction.fetch_value("capture/tombstone_exists_by_identity", *identity):
            raise StateConflict
        write = SessionWrite(tenant, transaction, session)
        answer: SessionCreated = {"capture_id": write.capture_id}
        if not await write.first_answer(key, asked):
            await write.save_receipt(key, asked, answer)
    return answer


async def get_session(tenant: Tenant, caller: Caller, capture_id: int) -> Session:
    return session_of(await readable_session(tenant, caller, capture_id))


def session_of(row: Row) -> Session:
    return {
        "capture_id": row["id"],
        "client_session_id": row["client_session_id"],
        "repo_id": row["repo_id"],
        "tenant_id": row["tenant_id"],
        "deployment_id": row["deployment_id"],
        "producer_id": row["producer_id"],
        "session_kind": row["session_kind"],
        "started_at": format_optional_time(row["started_at"]),
        "ended_at": format_optional_time(row["ended_at"]),
        "completeness": row["completeness"],
        "partial_reason": row["partial_reason"],
        "created_at": format_time(row["created_at"]),
        "updated_at": format_time(row["updated_at"]),
    }


def _identity(
    tenant: Tenant, caller: Caller, repo_id: str, client_session_id: str
) -> tuple[str, ...]:
    require_repo(caller, repo_id)
    check_id("client_session_id", client_session_id)
    return (*tenant.scope, repo_id, caller.name, client_session_id)

"""Edits as a caller may see them: with their session, and the person's prompt."""

from collections.abc import Collection, Iterable
from operator import itemgetter

from monotrunk.auth.caller import Caller
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk_models.provenance import LineSource, SourcePrompt

MAX_PROMPT_CHARACTERS = 4000

_MAX_NESTING = 16
_OTHER_FIELDS_CHARACTERS = 400
_ASKED = itemgetter("capture_id", "asked_at", "prompt_turn")


async def sources_of(
    tenant: Tenant, caller: Caller, edit_ids: Collection[int]
) -> dict[int, LineSource]:
    """Without those of sessions that the caller may not read."""
    if not edit_ids:
        return {}
    edits = await tenant.database.fetch(
        "provenance/source_list",
        *(*tenant.scope, caller.prefixes, caller.readable_producer, caller.readable_uploader),
        *(list(edit_ids), MAX_PROMPT_CHARACTERS + 1),
    )
    roots = await _roots(tenant, caller, edits)
    return {edit["id"]: _source(edit, roots[edit["id"]]) for edit in edits}


async def record_reading(
    tenant: Tenant, caller: Caller, shown: Iterable[LineSource | None]
) -> None:
    if sessions := {source["capture_id"] for source in shown if source and source["prompt"]}:
        await tenant.database.execute(
            "capture/audit_insert_many", *tenant.scope, sorted(sessions), caller.name, "prompt.read"
        )


def size_of(source: LineSource | None) -> int:
    """Roughly, in an answer."""
    prompt = source["prompt"] if source else None
    return (len(prompt["text"]) if prompt else 0) + (_OTHER_FIELDS_CHARACTERS if source else 0)


async def _roots(tenant: Tenant, caller: Caller, edits: list[Row]) -> dict[int, Row]:
    """A sub-agent worked for the prompt that stood in its parent when it was last asked."""
    roots = {edit["id"]: edit for edit in edits}
    climbing = [edit["id"] for edit in edits if edit["may_have_parent"]]
    for _ in range(_MAX_NESTING):
        if not climbing:
            break
        places = {each: _ASKED(roots[each]) for each in climbing}
        asked = list(set(places.values()))
        rows = await tenant.database.fetch(
            "provenance/source_list_parents",
            *(*tenant.scope, caller.prefixes, caller.readable_uploader),
            *(*zip(*asked, strict=True), MAX_PROMPT_CHARACTERS + 1),
        )
        parents = {asked[row["n"] - 1]: row for row in rows}
        climbing = [each for each in climbing if places[each] in parents]
        roots |= {each: parents[places[each]] for each in climbing}
    return roots


def _source(edit: Row, root: Row) -> LineSource:
    is_own = root["capture_id"] == edit["capture_id"]
    sub_agent = None if is_own else edit["client_session_id"].rpartition(":")[2]
    return {
        "capture_id": root["capture_id"],
        "session": root["client_session_id"],
        "owner": edit["producer_id"],
        "agent": edit["agent"] or "",
        "model": edit["model"] or None,
        "event_uid": edit["event_uid"],
        "turn": edit["turn"],
        "prompt": _prompt(root),
        "via": edit["via"] or sub_agent,
        "via_capture_id": None if is_own else edit["capture_id"],
    }


def _prompt(row: Row) -> SourcePrompt | None:
    if row["prompt"] is None:
        return None
    return {
        "event_uid": row["prompt_uid"],
        "turn": row["prompt_turn"],
        "text": row["prompt"][:MAX_PROMPT_CHARACTERS],
        "truncated": len(row["prompt"]) > MAX_PROMPT_CHARACTERS,
    }

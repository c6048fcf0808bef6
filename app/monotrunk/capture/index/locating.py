"""Where in the monorepo a session's edits were made, and whether they count there."""

from collections.abc import Sequence

import orjson

from monotrunk.capture.index.digest import label
from monotrunk.capture.paths import as_prefix
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Connection, Row
from monotrunk.transcripts.places import Places
from monotrunk.transcripts.reader import as_record, as_text


async def locate_edits(tenant: Tenant, transaction: Connection, session: Row, start: str) -> None:
    """Done for all of them each time, since a later checkpoint may know more places."""
    files = await transaction.fetch("capture/edit_list_local_paths", session["id"])
    if not files:
        return
    stored = await transaction.fetch_value("capture/checkpoint_get_latest_metadata", session["id"])
    metadata = as_record(orjson.loads(stored or "null"))
    email = label(as_text(metadata.get("git_email"))).lower()
    places = Places.from_metadata(metadata) or Places.rooted_at(
        session["repo_id"], _clone_root(files) or start
    )
    readable = _uploaders_prefixes(tenant, session)
    local_paths = [file["local_path"] for file in files]
    located = zip(*(_place(places, readable, each) for each in local_paths), strict=True)
    await transaction.execute(
        "capture/edit_locate", *tenant.scope, session["id"], local_paths, *located, email
    )


def _place(places: Places, readable: Sequence[str], local: str) -> tuple[str | None, str | None]:
    """The path, and the part of its clone that the uploader may read."""
    if location := places.locate("", local):
        path = location.monorepo_path
        if covering := [prefix for prefix in readable if path.startswith(prefix)]:
            return path, max(min(covering, key=len), as_prefix(location.repo), key=len)
    return None, None


def _clone_root(files: Sequence[Row]) -> str | None:
    """The first release sent no places, but its file operations are relative to the clone."""
    for local, operation_paths in files:
        for path in operation_paths:
            if local.endswith(f"/{path}"):
                return str(local.removesuffix(f"/{path}")) or "/"
    return None


def _uploaders_prefixes(tenant: Tenant, session: Row) -> list[str]:
    """A configured token that has since been removed did cover the session's repo."""
    if session["token_id"] is not None:
        return [as_prefix(each) for each in session["read_paths"] or ()]
    for token in tenant.settings.ingest_tokens:
        if token.name == session["producer_id"]:
            return [as_prefix(each.strip().replace("\\", "/")) for each in token.paths] or ["/"]
    return [as_prefix(session["repo_id"])]

"""What became of a session's work."""

from itertools import groupby

from monotrunk.auth.caller import Caller
from monotrunk.capture.paths import as_prefix
from monotrunk.capture.sessions.families import descendants
from monotrunk.capture.sessions.permissions import readable_session
from monotrunk.monorepo.history import commits
from monotrunk.provenance.service import Provenance
from monotrunk.web.paging import PageRequest
from monotrunk_models.provenance import LandedWork, LandedWorkPage


async def list_landed_work(
    provenance: Provenance, caller: Caller, capture_id: int, page: PageRequest
) -> LandedWorkPage:
    tenant, reader = provenance.tenant, provenance.admit(caller)
    await readable_session(tenant, caller, capture_id)
    rows, next_cursor = page.cut(
        await tenant.database.fetch(
            "provenance/landed_list",
            *(*tenant.scope, caller.prefixes, caller.readable_uploader),
            [capture_id, *await descendants(tenant, capture_id)],
            *([as_prefix(each) for each in reader.read], page.after, page.rows_to_fetch),
        )
    )
    items: list[LandedWork] = []
    for (repo_id, scope), group in groupby(rows, lambda row: (row["repo_id"], row["scope"])):
        lines = {row["oid"]: row["line_count"] for row in group}
        history = commits.CommitHistory(reader, provenance.monorepo.git.repository(repo_id), scope)
        shown = await commits.show(history, lines)
        items += ({"commit": each, "lines": lines[each["id"]]} for each in shown.commits)
        if len(shown.commits) < len(lines):
            return {"items": items, "next_cursor": str(rows[len(items) - 1]["id"])}
    return {"items": items, "next_cursor": next_cursor}

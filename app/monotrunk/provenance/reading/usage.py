"""Tokens spent, and lines written and landed, over the sessions that a caller may read."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.index.selection import SessionSelection
from monotrunk.capture.paths import as_prefix
from monotrunk.provenance.service import Provenance
from monotrunk.storage.database import Row
from monotrunk_models.provenance import UsageGrouping, UsageReport, UsageRow


async def sum_usage(
    provenance: Provenance,
    caller: Caller,
    by: UsageGrouping,
    selection: SessionSelection,
    skipped: int,
    limit: int,
) -> UsageReport:
    """A cursor is the number of rows before it."""
    tenant, reader = provenance.tenant, provenance.admit(caller)
    prices = tenant.settings.prices
    async with tenant.database.transaction() as transaction:
        await transaction.execute("storage/planner_use_values")
        rows = await transaction.fetch(
            "provenance/usage_sum",
            *(*selection.parameters(tenant, caller), by, [as_prefix(each) for each in reader.read]),
            [each.model for each in prices],
            [each.input for each in prices],
            [each.input if each.cached_input is None else each.cached_input for each in prices],
            [each.output for each in prices],
            *(skipped, limit + 1),
        )
    next_cursor = str(skipped + limit) if len(rows) > limit else None
    return {"items": [_item(row) for row in rows[:limit]], "next_cursor": next_cursor}


def _item(row: Row) -> UsageRow:
    item: UsageRow = {
        "key": row["key"],
        "sessions": row["sessions"],
        "input_tokens": row["input_tokens"],
        "cached_input_tokens": row["cached_input_tokens"],
        "output_tokens": row["output_tokens"],
        "lines_written": row["lines_written"],
        "lines_landed": row["lines_landed"],
    }
    if row["priced_cost"] is not None:
        item["cost"] = round(row["priced_cost"], 6)
        item["unpriced_tokens"] = row["unpriced_tokens"]
    return item

"""The cost of a query must not grow with rows that it has nothing to do with.

Plans are generic, so they hold for any argument, and are made for tables in which every row
belongs to the same tenant, so that no query can pass on that condition alone.
"""

import asyncio
import json
import re

import pytest

from monotrunk.storage.database import open_database
from monotrunk.storage.migrations import migrate
from tests.sql.parsing import QUERIES, statements

ROWS = 30_000

SMALL_TABLES = {
    "storage_backup_lease",  # One row for each backup that is running.
    "monorepo_push_relay",  # One for each deployment.
    "provenance_round",  # One for each tenant.
    # Queues, which hold only the work that waits.
    *("agent_capture_index_request", "agent_capture_edit_notice", "provenance_walk"),
}
# Queries that are meant to read a whole table, with the reason.
WHOLE_TABLE = {
    "admin/pack_list": "admin backup",
    "admin/repository_list": "admin compact",
    "admin/sequence_list": "admin backup; reads the catalog",
    "admin/table_list": "admin backup and restore; reads the catalog",
    "capture/index_round_begin": "once, when the readers have improved",
    "git/ref_list_all": "admin check",
    "monorepo/import_dir_find_misfit": "once, at start",
    "provenance/import_list_removed": "in the background, after a removal",
    "provenance/round_begin": "once, when the matcher has improved",
    "provenance/usage_sum": "unless it is filtered, it is the sum over all sessions",
    "storage/backend_list_silent": "the watchdog; reads the catalog",
}

SEED = f"""
DO $$
DECLARE each record;
BEGIN
    -- Only the indexes and the statistics matter here, so the rows need not make sense.
    FOR each IN
        SELECT conrelid::regclass AS name, conname FROM pg_constraint
        WHERE contype IN ('c', 'f') AND connamespace = 'public'::regnamespace
    LOOP
        EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', each.name, each.conname);
    END LOOP;
    FOR each IN
        SELECT table_name, string_agg(quote_ident(column_name), ', ') AS names, string_agg(
            CASE
                WHEN column_name IN ('deployment_id', 'tenant_id') THEN '''default'''
                WHEN column_name IN ('cleanup_intent', 'upload_intent') THEN 'NULL'
                WHEN column_name = 'due_at' AND is_nullable = 'YES'
                    THEN 'CASE WHEN n % 1000 = 0 THEN now() END'
                WHEN udt_name IN ('text', 'uuid', 'bytea', 'tsvector')
                    THEN 'md5(n::text)::' || udt_name
                WHEN udt_name IN ('json', 'jsonb') THEN 'to_json(n)::' || udt_name
                WHEN udt_name = 'timestamptz' THEN 'now() + make_interval(secs => n)'
                WHEN udt_name = 'bool' THEN 'n % 2 = 0'
                WHEN data_type = 'ARRAY' THEN '''{{}}'''
                ELSE 'n'
            END, ', '
        ) AS cells
        FROM information_schema.columns
        WHERE table_schema = 'public' AND is_generated = 'NEVER'
        GROUP BY table_name
    LOOP
        EXECUTE format(
            'INSERT INTO %I (%s) OVERRIDING SYSTEM VALUE SELECT %s '
            'FROM generate_series(1, {ROWS}) AS n ON CONFLICT DO NOTHING',
            each.table_name, each.names, each.cells
        );
    END LOOP;
END $$;
ANALYZE;
SET plan_cache_mode = force_generic_plan;
"""
PARTIAL_INDEXES = """
    SELECT array_agg(indexrelid::regclass::text) FROM pg_index WHERE indpred IS NOT NULL
"""
TENANT_CONDITION = r"\((deployment|tenant)_id = \$\d+\)|AND"
PLANNABLE = {"SelectStmt", "InsertStmt", "UpdateStmt", "DeleteStmt"}
CONTROLS = {
    "no index": "SELECT id FROM agent_capture_event WHERE native_id = $1",
    "only the tenant is indexed": """
        SELECT id FROM agent_capture_session
        WHERE deployment_id = $1 AND tenant_id = $2 AND cl_link = $3 ORDER BY id
    """,
}


@pytest.fixture(scope="module")
def scans(lab):
    """For each query, the places where its plan reads everything."""

    async def explain_all():
        async with open_database(lab.new_database(), 1, 2) as database:
            await migrate(database)
            async with database.connection() as connection:
                await connection.driver.execute(SEED, timeout=240)
                partial = await connection.driver.fetchval(PARTIAL_INDEXES)
                return {
                    name: list(whole_scans(await explain(connection.driver, text), partial))
                    for name, text in (QUERIES | CONTROLS).items()
                    if PLANNABLE.intersection(*statements(text))
                }

    return asyncio.run(explain_all())


async def explain(driver, text):
    count = len((await driver.prepare(text)).get_parameters())
    arguments = f"({', '.join(['NULL'] * count)})" if count else ""
    await driver.execute(f"PREPARE planned AS {text}")
    plan = await driver.fetchval(f"EXPLAIN (FORMAT JSON) EXECUTE planned {arguments}")
    await driver.execute("DEALLOCATE planned")
    return json.loads(plan)[0]["Plan"]


def whole_scans(plan, partial_indexes):
    """Sequential scans, and searches through an index that nothing but the tenant narrows."""
    kind = plan["Node Type"]
    if plan.get("Relation Name") in SMALL_TABLES and kind != "ModifyTable":
        return
    if kind == "Seq Scan":
        yield f"{kind} on {plan['Relation Name']}"
    elif "Filter" in plan:
        for step in index_steps(plan):
            narrowing = re.sub(TENANT_CONDITION, "", step.get("Index Cond", "")).strip("() ")
            if not narrowing and step["Index Name"] not in partial_indexes:
                yield f"{kind} through {step['Index Name']}"
    for child in plan.get("Plans", ()):
        yield from whole_scans(child, partial_indexes)


def index_steps(plan):
    if plan["Node Type"] == "Bitmap Heap Scan":
        return [child for child in plan["Plans"] if child["Node Type"] == "Bitmap Index Scan"]
    return [plan] if "Index Name" in plan else []


def test_no_query_reads_a_whole_table_unless_it_is_meant_to(scans):
    judged = scans.keys() - CONTROLS.keys() - WHOLE_TABLE.keys()
    found = [f"{name}: {scan}" for name in sorted(judged) for scan in scans[name]]
    assert not found, "\n".join(found)
    assert WHOLE_TABLE.keys() <= QUERIES.keys()


@pytest.mark.parametrize("name", CONTROLS)
def test_a_scan_would_be_noticed(scans, name):
    assert scans[name]

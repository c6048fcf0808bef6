"""No capture query can reach another tenant's rows.

Each use of a capture table must be confined, by conditions that no OR weakens, in one of three
ways: by deployment and tenant; by one session, whose id comes from a query that was confined by
deployment and tenant; or by a key that it shares with another table that is itself confined.
"""

import pytest

from tests.sql.parsing import QUERIES, find, statements

PREFIX = "agent_capture_"
TENANT = {"deployment_id", "tenant_id"}
KEYS = {"id", "capture_id", "blob_id", "owner_checkpoint_id", "owner_file_op_id", "duplicate_of"}
PARAMETER = ("$", "")

EXCEPTIONS = {
    "admin/blob_list": "a check or a backup is of the whole installation",
    "capture/blob_release_unreferenced": "takes the blob ids that blob_lock_referenced returned",
    "capture/session_search_by_file": "file operations only filter the tenant's own sessions",
    "search/passage_list_recent": "the newest passages are then held to the tenant's sessions",
}


def unconfined_tables(text):
    (tree,) = statements(text)
    kinds = ("SelectStmt", "UpdateStmt", "DeleteStmt")
    blocks = [block for kind in kinds for block in find(tree, kind)]
    blocks += [side for key in ("larg", "rarg") for side in find(tree, key) if "op" in side]
    return [name for block in blocks for name in _unconfined_in(block)]


def _unconfined_in(block):
    tables, conditions = {}, [block.get("whereClause")]
    sources = [*block.get("fromClause", ()), *block.get("usingClause", ())]
    sources += [{"RangeVar": block["relation"]}] if "relation" in block else []
    while sources:
        source = sources.pop()
        if join := source.get("JoinExpr"):
            sources += [join["larg"], join["rarg"]]
            conditions.append(join.get("quals"))
        elif (table := source.get("RangeVar")) and table["relname"].startswith(PREFIX):
            tables[table.get("alias", {}).get("aliasname", table["relname"])] = table["relname"]

    pairs = [pair for condition in conditions for pair in _equalities(condition)]
    pairs += [(right, left) for left, right in pairs]
    # Anything else that is named (an outer table, a CTE, a subquery) is judged in its own block.
    while confined := [name for name in tables if _is_confined(name, tables, pairs)]:
        del tables[confined[0]]
    return list(tables.values())


def _is_confined(name, unconfined, pairs):
    pinned = [
        (column, other)
        for (owner, column), other in pairs
        if owner in (name, "") and other[0] not in ("", *unconfined)
    ]
    session_key = "id" if unconfined[name] == PREFIX + "session" else "capture_id"
    return (
        {column for column, _ in pinned} >= TENANT
        or (session_key, PARAMETER) in pinned
        or any(column in KEYS and other != PARAMETER for column, other in pinned)
    )


def _equalities(node):
    """The pairs of operands that must be equal for the condition to hold."""
    match node:
        case {"BoolExpr": {"boolop": "AND_EXPR", "args": parts}}:
            for part in parts:
                yield from _equalities(part)
        case {"A_Expr": {"kind": "AEXPR_OP", "name": [{"String": {"sval": "="}}], **sides}}:
            yield _operand(sides["lexpr"]), _operand(sides["rexpr"])
        case {"SubLink": {"subLinkType": "ANY_SUBLINK", "testexpr": tested, "subselect": source}}:
            if any(find(source, "RangeVar")):
                yield _operand(tested), ("subquery", "")


def _operand(node):
    match node:
        case {"ParamRef": _}:
            return PARAMETER
        case {"ColumnRef": {"fields": fields}}:
            return ("", *(field["String"]["sval"] for field in fields))[-2:]
    return "", ""


@pytest.mark.parametrize("name", [name for name, text in QUERIES.items() if PREFIX in text])
def test_a_query_stays_within_one_tenant(name):
    assert bool(unconfined_tables(QUERIES[name])) == (name in EXCEPTIONS)


@pytest.mark.parametrize(
    "leak",
    [
        "SELECT 1 FROM agent_capture_blob WHERE digest = $1",
        "SELECT 1 FROM agent_capture_blob WHERE id = $1",
        "DELETE FROM agent_capture_blob WHERE tenant_id = $1",
        "SELECT 1 FROM agent_capture_event WHERE capture_id = $1 OR event_uid = $2",
        "SELECT 1 FROM agent_capture_event e JOIN agent_capture_session s ON e.capture_id = s.id",
        "SELECT 1 FROM agent_capture_event WHERE id IN (SELECT id FROM agent_capture_event)",
        "SELECT 1 FROM agent_capture_event WHERE capture_id = $1 UNION TABLE agent_capture_blob",
    ],
)
def test_a_leak_would_be_noticed(leak):
    assert unconfined_tables(leak)

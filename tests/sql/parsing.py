"""The files of sql/, read with PostgreSQL's own parser."""

import json

from pglast.parser import parse_sql_json

from monotrunk.data_files import SQL

QUERIES = {
    path.relative_to(SQL).with_suffix("").as_posix(): path.read_text()
    for path in sorted(SQL.rglob("*.sql"))
}


def statements(text):
    return [each["stmt"] for each in json.loads(parse_sql_json(text))["stmts"]]


def find(node, key):
    """Every value that is stored under `key`, at any depth of a parse tree or a plan."""
    if isinstance(node, dict):
        if key in node:
            yield node[key]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from find(child, key)

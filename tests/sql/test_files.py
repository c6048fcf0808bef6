"""A reviewer who reads sql/ and migrations/ has read all the SQL there is."""

import ast
import asyncio
import re
from pathlib import Path

import asyncpg
import pytest
from pglast.parser import ParseError

import monotrunk
from monotrunk.storage.database import open_database
from monotrunk.storage.migrations import migrate
from tests.sql.parsing import QUERIES, find, statements

HEADER = re.compile(
    r"(?P<purpose>(?:-- .+\n|--\n)+?)"
    r"-- Parameters: (?P<parameters>.+\n(?:--.*\n)*?)"
    r"-- Locks: (?P<locks>.+\n(?:--.*\n)*)"
)
# Enough of a statement to tell it from prose, for the pieces that concatenation would join.
SQL_FRAGMENT = re.compile(
    r"\b(SELECT\s|INSERT INTO|DELETE FROM|UPDATE\s.*\bSET\b|WHERE\s|ORDER BY|TRUNCATE\s"
    r"|(CREATE|ALTER|DROP|LOCK) (TABLE|INDEX|SCHEMA|DATABASE)|COPY\s.*\b(TO|FROM)\b|SET LOCAL)"
)

each_query = pytest.mark.parametrize("name", QUERIES)


def python_strings():
    """Every string in the product's source, but for docstrings, with its file."""
    for path in Path(monotrunk.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield from () if node in docstrings else [(path, node.value)]


def looks_like_sql(text):
    if SQL_FRAGMENT.search(text):
        return True
    try:
        return len(text.split()) > 2 and bool(statements(text))
    except (ParseError, ValueError):
        return False


@each_query
def test_a_file_is_one_statement_under_a_true_header(name):
    (statement,) = statements(QUERIES[name])
    header = HEADER.match(QUERIES[name])
    assert header, "it must open with what it does, then `-- Parameters:` and `-- Locks:`"

    used = {each["number"] for each in find(statement, "ParamRef")}
    assert {int(number) for number in re.findall(r"\$(\d+)", header["parameters"])} == used

    calls = [name["String"]["sval"] for each in find(statement, "funcname") for name in each]
    advisory = [call for call in calls if "advisory" in call]
    assert all("xact" in call for call in advisory), "a session lock would rule out a pooler"
    if advisory or any(find(statement, "lockingClause")) or "LockStmt" in statement:
        assert not header["locks"].lower().startswith("none")


def test_every_file_prepares_against_the_migrated_schema(lab):
    async def failures():
        async with open_database(lab.new_database(), 1, 2) as database:
            await migrate(database)
            async with database.connection() as connection:
                failed = {}
                for name, text in QUERIES.items():
                    try:
                        await connection.driver.prepare(text)
                    except asyncpg.PostgresError as error:
                        failed[name] = str(error)
                return failed

    assert asyncio.run(failures()) == {}


def test_the_code_names_every_file_and_no_other():
    features = "|".join({name.partition("/")[0] for name in QUERIES})
    named = {text for _, text in python_strings() if re.fullmatch(rf"({features})/\w+_\w+", text)}
    assert named == QUERIES.keys()


def test_only_the_git_package_runs_its_queries():
    named = [(file, text) for file, text in python_strings() if text in QUERIES]
    assert {file.parent.name for file, text in named if text.startswith("git/")} == {"git"}


def test_there_is_no_sql_in_python():
    assert [(file, text) for file, text in python_strings() if looks_like_sql(text)] == []


@pytest.mark.parametrize("text", ["select id from t", "SELECT * FROM ", " WHERE id = "])
def test_sql_in_python_would_be_noticed(text):
    assert looks_like_sql(text)

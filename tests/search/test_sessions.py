"""Searching sessions, on a cluster whose locale knows only ASCII."""

import pytest

from tests.provenance.team import AgentSession, at, settle
from tests.support import INGEST_TOKEN

SAID = {
    "snake": "call fix_rounding_error here",
    "camel": "then fixRoundingError and parseHTTPResponse2",
    "other": "the surrounding error, and a rounding that is late",
    "chinese": "请修复税额的四舍五入错误",
    "russian": "Исправь ОКРУГЛЕНИЕ налога",
    "german": "Die Größe der Straße",
    "sharp": "ß, ǰ, and then S J",
    "hindi": "कृपया गलती सुधारें",
    "thai": "ราคา 500฿ ต่อเดือน",
    "turkish": "İstanbul".lower(),
    "long": "filler " * 20_000 + "needle in the end",
    "nul": "before\0after",
}


@pytest.fixture(scope="module")
def server(make_server):
    return make_server()


@pytest.fixture(scope="module")
def api(server):
    session = AgentSession("/project/pay")
    for minute, text in enumerate(SAID.values()):
        session.prompt(minute, text)
    session.reply(20, "A platypus replies").edit(21, "src/tax_table.py", "rate = 1\n")
    session.add(22, session.claude.call("ls", "Bash", command="pytest -k echidna"))
    session.upload(server)
    AgentSession("/project/pay_other").prompt(30, "A platypus asks").upload(server)
    unknown = AgentSession("/doc")
    unknown.records = [{"shape": {"of": ["an unknown kookaburra"]}}]
    unknown.upload(server)
    api = server.client(INGEST_TOKEN, "/api/v1")
    settle(api)
    return api


def search(api, q, **query):
    return api.get("/search/sessions", params={"q": q, **query}).raise_for_status().json()


def matches(api, q, **query):
    return [each["snippet"][slice(*each["match"])] for each in search(api, q, **query)["items"]]


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ("ROUNDING", ["rounding", "Rounding", "rounding"]),
        ('"rounding error"', ["RoundingError", "rounding_error"]),
        ("rounding late", ["rounding"]),
        ("fixroundingerror", ["fixRoundingError"]),
        ("fix_rounding_error", ["fixRoundingError", "fix_rounding_error"]),
        ("http", ["HTTP"]),
        ("round", []),
        ("四舍五入", ["四舍五入"]),
        ("税", ["税"]),
        ("五舍", []),
        ("округление", ["ОКРУГЛЕНИЕ"]),
        ("STRASSE", ["Straße"]),
        ("s", ["S"]),
        ("j", ["J"]),
        ("गलती", ["गलती"]),
        ("500฿", ["500฿"]),
        ("istanbul", ["İstanbul".lower()]),
        ('"needle in"', ["needle in"]),
        ("after", ["after"]),
        ("echidna", ["echidna"]),
        ("src/tax_table.py", ["src/tax_table.py"]),
        ("kookaburra", ["kookaburra"]),
        ("x' | 'rounding", []),
    ],
)
def test_it_finds_words_phrases_and_parts_in_any_script(api, q, expected):
    assert matches(api, q) == expected


@pytest.mark.parametrize(
    ("query", "roles"),
    [
        ({}, ["prompt", "reply"]),
        ({"role": "reply"}, ["reply"]),
        ({"path": "/project/pay"}, ["reply"]),
        ({"path": "/project"}, ["prompt", "reply"]),
        ({"since": at(25).isoformat()}, ["prompt"]),
        ({"agent": "codex"}, []),
        ({"agent": "claude-code", "owner": "agent"}, ["prompt", "reply"]),
    ],
)
def test_filters(api, query, roles):
    assert [each["role"] for each in search(api, "platypus", **query)["items"]] == roles


def test_pages_miss_and_repeat_nothing(api):
    found, query = [], {"limit": 1}
    while (page := search(api, '"rounding error"', **query))["next_cursor"]:
        found, query = found + page["items"], query | {"cursor": page["next_cursor"]}
    assert found + page["items"] == search(api, '"rounding error"')["items"]


def test_a_query_without_a_word_is_refused(api):
    assert api.get("/search/sessions", params={"q": '"" -'}).status_code == 400

import json
import random
import re
from collections import Counter

import pytest

from monotrunk.transcripts.redaction.masks import agree
from monotrunk.transcripts.redaction.redactor import WINDOW_BYTES, Redactor
from monotrunk.transcripts.redaction.rules import RULES, Rule
from tests.transcripts.planted import KEY_FOOTER, KEY_HEADER, KEY_LINES, PLANTED, noise

REDACTOR = Redactor()
TOKEN = PLANTED[4][2]


def masked(text, redactor=REDACTOR):
    found = Counter()
    result = redactor.mask(text.encode(), found)
    assert len(result) == len(text.encode())
    return result.decode(), found


def all_escaped(text):
    units = text.encode("utf-16-be").hex()
    return '"' + re.sub("....", r"\\u\g<0>", units).replace("\\u000a", "\\n") + '"'


ENCODINGS = {
    "plain": (str, str),
    "json": (json.dumps, json.loads),
    "utf-8": (lambda text: json.dumps(text, ensure_ascii=False), json.loads),
    "slashes": (lambda text: json.dumps(text).replace("/", "\\/"), json.loads),
    "nested": (lambda t: json.dumps(json.dumps(t)), lambda t: json.loads(json.loads(t))),
    "all escaped": (all_escaped, json.loads),
}


def test_every_kind_is_planted():
    assert {kind for kind, _, _ in PLANTED} == {rule.kind for rule in RULES}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_secret_is_masked_and_nothing_around_it(encoding):
    encode, decode = ENCODINGS[encoding]
    for kind, text, secret in PLANTED:
        result, found = masked(encode(f"é\\\n{text.format(secret)}\nafter\\"))
        mask = re.sub(".+", "*", secret)
        assert re.sub(r"\*+", "*", decode(result)) == f"é\\\n{text.format(mask)}\nafter\\"
        assert found == {kind: 1}
        assert masked(result) == (result, {})


def test_a_key_with_numbered_lines_in_a_patch_or_cut_short():
    lines = [KEY_HEADER, *KEY_LINES, KEY_FOOTER]
    for value in (
        "\r\n".join(f"{number:6}→{line}" for number, line in enumerate(lines)),
        [f"+{line}" for line in lines],
    ):
        result = str(json.loads(masked(json.dumps(value))[0]))
        assert [line for line in lines if line in result] == [KEY_HEADER, KEY_FOOTER]
    assert KEY_LINES[0][8:40] not in masked(f"{KEY_HEADER}\n{KEY_LINES[0][:40]}")[0]


@pytest.mark.parametrize(
    "text",
    [
        "commit 6cbec29f3dbf4c880c3598e68bebb6f728bb9ce9",
        "token: 01a2b10c-8152-7512-b47e-8ec412da4180",
        'API_KEY=os.environ["API_KEY"]',
        "GITHUB_TOKEN=${{ secrets.GITHUB_TOKEN }} DB_PASSWORD=$DB_PASSWORD PWD=/home/dev",
        "password: string; password = form.password; password=hash_v2(raw)",
        "token = tokenizer.next_token_v2_from_stream",
        "MAX_TOKENS=4096 USE_TOKEN=true API_KEY=<your key> SECRET=",
        f"API_KEY_ID=7{noise(20)} SECRET_NAME=prod-DB-2024-01 TOKEN_LIMIT=100000000",
        "PASSWORD_MIN=12345 TOKEN_KIND=refresh_token DB_PASSWORD_FILE=secrets/db1.txt",
        "http://localhost:3000/@scope http://localhost:3000?to=a@b ssh://git@host:22/x",
        "http://[::1]:80/a@b http://host:8080/to/a@b.c http://host:$PORT/a@b file://C:/a@b",
        "git+ssh://git@host:group/repo.git@v1 https://host/a:b/c@d http://host:port/pkg@2",
        "Server=db;Uid={user};Pwd={password}; Server=db;Pwd=${PW}; Server=db;Pwd=%s;",
        '"Server=db;Pwd=" + password + ";" USER=dev;PWD=/home/dev; pwd=here; /in?password={pw}',
        "user = name; password = given; connect(host=host, password=password)",
        "ENV API_TOKEN $API_TOKEN\nENV TOKEN_LIMIT 100000\nENV API_KEY_FILE keys/api1.txt",
        "Set ENV API_TOKEN before you start.\nError: env API_TOKEN missing\nARG API_TOKEN\nRUN x",
        "postgres://app:${PASSWORD}@db task-" + noise(40),
        f'line.startswith("{KEY_HEADER}") and something_that_is_rather_long',
        noise(200) + "/AI" + "za" + noise(200),
    ],
)
def test_ordinary_text_stays(text):
    assert masked(json.dumps(text)) == (json.dumps(text), {})


def test_a_teams_pattern_cannot_break_json():
    chance, redactor = random.Random(3), Redactor([Rule("wide", r"(?s)x.{1,9}|\d+")])
    for _ in range(500):
        texts = ["".join(chance.choices('xn"\\/\n\0é\U0001f511', k=8)) for _ in range(2)]
        line = json.dumps({"a": texts, "b": 123, "c": None}, ensure_ascii=chance.random() < 0.5)
        record = json.loads(masked(line, redactor)[0])
        assert (len(record["a"]), record["b"], record["c"]) == (2, 123, None)
        assert "".join(record["a"]).encode()
    assert masked('{"a": "x1234"}', redactor)[0] == '{"a": "*****"}'


@pytest.mark.parametrize("before", [-50, -20, -1, 0, 1])
def test_a_secret_on_the_edge_of_a_window_counts_once(before):
    text = " " * (WINDOW_BYTES + before) + TOKEN + " " * WINDOW_BYTES
    result, found = masked(text)
    assert (result.strip(), found) == ("*" * len(TOKEN), {"GitHub token": 1})


def test_masks_are_wildcards_and_a_lone_asterisk_is_not():
    assert agree(b"a ****, efgh.", b"a abcd, ****.")
    assert not agree(b"a ****, b", b"a abcd, c")
    assert not agree(b"a * b", b"a + b")

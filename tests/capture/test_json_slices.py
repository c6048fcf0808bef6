import json
import random

import orjson
import pytest

from monotrunk.web.json_slices import loads_in_slices


def outcome(loads, *arguments):
    try:
        return loads(*arguments)
    except orjson.JSONDecodeError as error:
        return error.pos, error.msg


def random_value(chance, depth):
    if not depth or chance.random() < 0.4:
        return chance.choice([1.5, None, "".join(chance.choices('[]{},"\\é', k=4))])
    members = [random_value(chance, depth - 1) for _ in range(chance.randrange(4))]
    return members if chance.random() < 0.5 else {f"{n}],": v for n, v in enumerate(members)}


def test_sound_and_damaged_bodies_give_what_one_call_would():
    chance = random.Random(1)
    for _ in range(500):
        document = {"id": "[", "items": [random_value(chance, 3) for _ in range(6)], "more": [1]}
        body = json.dumps(document, indent=chance.choice([None, 1]), ensure_ascii=False).encode()
        assert loads_in_slices(body, chance.randrange(1, 80)) == document
        at = chance.randrange(len(body))
        body = body[:at] + bytes(chance.choices(b'[]{},":\\ \xff', k=1)) + body[at + 1 :]
        assert outcome(loads_in_slices, body, 30) == outcome(orjson.loads, body)


@pytest.mark.parametrize(
    "body",
    [
        b'{"a":[1,2,3],"a":[4]}',
        b'{"a":[1,2,]}',
        b'{"a":[1, ,2]}',
        b'{"a":[]}',
        b'{"a":{"b":[1,2]}}',
        b"[1,2,3]",
        pytest.param(b'{"a":[1,' + b"[" * 200 + b"]" * 200 + b",2]}", id="deep"),
    ],
)
def test_edges_give_what_one_call_would(body):
    assert outcome(loads_in_slices, body, 2) == outcome(orjson.loads, body)


def test_no_call_takes_the_whole_list(monkeypatch):
    sizes, loads = [], orjson.loads
    monkeypatch.setattr(orjson, "loads", lambda text: sizes.append(len(text)) or loads(text))
    document = {"id": 1, "items": [{"text": ['"},{' * 4]}] * 100 + ["x" * 150] * 3}
    assert loads_in_slices(orjson.dumps(document), 100) == document
    assert max(sizes) < 250

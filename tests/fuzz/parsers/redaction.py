"""Masking hides a secret wherever it stands, and leaves lengths, JSON and UTF-8 as they were."""

import json
from collections import Counter

from hypothesis import strategies as st

from monotrunk.transcripts.redaction.masks import MASK, agree
from monotrunk.transcripts.redaction.redactor import Redactor
from tests.transcripts.planted import KEY_FOOTER, KEY_HEADER, PLANTED
from tests.transcripts.test_redaction import ENCODINGS

_REDACTOR = Redactor()
_WHOLE = [text.format(secret) for _, text, secret in PLANTED]
_SYNTAX = [*"\"'\\/\n\r\t\0 ,:=@{}[]*é\U0001f511", "\\u00", "\\ud83d", "\\n", "://", "true", "12"]
_PIECES = st.one_of(
    st.sampled_from(_SYNTAX),
    st.sampled_from([KEY_HEADER, KEY_FOOTER, "password", "API_KEY=", "Bearer ", *_WHOLE]),
    st.builds(lambda text, end: text[:end], st.sampled_from(_WHOLE), st.integers(1, 40)),
    st.text(max_size=6),
)
_TEXTS = st.lists(_PIECES, max_size=8).map("".join)
_VALUES = st.recursive(
    _TEXTS | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXTS, inner, max_size=3),
    max_leaves=4,
)
CASES = st.one_of(
    st.tuples(st.just("bytes"), st.lists(_PIECES.map(str.encode) | st.binary(max_size=4))),
    st.tuples(st.just("json"), _VALUES, st.booleans()),
    st.tuples(
        st.just("secret"), st.sampled_from(PLANTED), st.sampled_from([*ENCODINGS]), _TEXTS, _TEXTS
    ),
)


def check(case):
    kind, *arguments = case
    {"bytes": _check_bytes, "json": _check_json, "secret": _check_secret}[kind](*arguments)


def _check_bytes(pieces):
    raw = b"".join(pieces)
    assert b"".join(_REDACTOR.mask_pieces(pieces, Counter())) == _masked(raw)


def _check_json(value, is_ascii):
    line = json.dumps({"value": value}, ensure_ascii=is_ascii).encode()
    assert _shape(_masked(line)) == _shape(line)


def _check_secret(planted, encoding, before, after):
    (_, text, secret), (encode, decode) = planted, ENCODINGS[encoding]
    raw = encode(f"{before}\n{text.format(secret)}\n{after}").encode()
    result = decode(_masked(raw).decode())
    for line in secret.split("\n"):
        assert result.count(line) <= before.count(line) + after.count(line), result


def _masked(raw):
    masked = _REDACTOR.mask(raw, Counter())
    assert all(new in (old, MASK[0]) for old, new in zip(raw, masked, strict=True))
    assert agree(raw, masked)
    return masked


def _shape(line):
    def without_text(value):
        if isinstance(value, str):
            value.encode()  # No half of a character is left.
            return ""
        return [*map(without_text, value)] if isinstance(value, list | tuple) else value

    return without_text(json.loads(line.decode(), object_pairs_hook=list))

"""JSON as the database holds it: canonical text, its fingerprint, and the way back out."""

import hashlib

import orjson


def canonical(value: object) -> bytes:
    """Compact UTF-8 with sorted keys. Hashes of this are stored, so it must never change."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def fingerprint(value: object) -> bytes:
    return hashlib.sha256(canonical(value)).digest()


def stored_json(text: str | None) -> orjson.Fragment | None:
    """A `json` column, ready to go into a response without being parsed."""
    return None if text is None else orjson.Fragment(text)

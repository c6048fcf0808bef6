"""JSON request bodies: reading, the rules that a schema cannot state, and fingerprints."""

import gc
import hashlib
from typing import Any, TypeVar, cast

import orjson

from monotrunk.web.contract import Operation
from monotrunk.web.errors import BodyTooLarge
from monotrunk.web.refusals import BadRequest, PayloadTooLarge
from monotrunk.web.request import ApiRequest

Document = dict[str, Any]
Body = TypeVar("Body")

SMALL_BODY_BYTES = 64 * 1024
MAX_ID_BYTES = 256
_MAX_DEPTH = 128


async def read_body(request: ApiRequest, limit: int, what: str) -> bytes:
    try:
        return await request.read(limit)
    except BodyTooLarge:
        raise PayloadTooLarge(f"{what} body too large") from None


def parse_document(body: bytes) -> Document:
    try:
        document = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        try:
            body.decode()
        except UnicodeDecodeError:
            raise BadRequest("invalid utf-8 body") from None
        raise BadRequest(f"invalid JSON at character {error.pos}: {error.msg}") from None
    if not isinstance(document, dict):
        raise BadRequest("the body must be a JSON object")
    if _nests_too_deep(document):
        raise BadRequest(f"the body nests deeper than {_MAX_DEPTH} levels")
    return document


def checked(operation: Operation, document: Document, _: type[Body]) -> Body:
    """The document as the type generated from the operation's schema, once it fits that schema."""
    operation.check_body(document)
    return cast(Body, document)


def idempotency_key(document: Document, field: str) -> str:
    """The key to look a receipt up by, which happens before the other fields are checked."""
    key = document.get(field)
    if not key or not isinstance(key, str):
        raise BadRequest(f"{field} required")
    check_id(field, key)
    return key


def check_id(field: str, text: str) -> None:
    if "\0" in text:
        raise BadRequest(f"{field} must not hold NUL")
    if len(text.encode()) > MAX_ID_BYTES:
        raise BadRequest(f"{field} exceeds {MAX_ID_BYTES} bytes")


def exact_integer(field: str, number: float | None) -> int | None:
    """JSON Schema takes 1.0 for an integer. It also takes a number that parsing has rounded."""
    if not isinstance(number, float):
        return number
    if abs(number) >= 2**53:
        raise BadRequest(f"{field} must be a 64-bit integer")
    return int(number)


def canonical(value: object) -> bytes:
    """Compact UTF-8 with sorted keys. Hashes of this are stored, so it must never change."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def fingerprint(value: object) -> bytes:
    return hashlib.sha256(canonical(value)).digest()


def stored_json(text: str | None) -> orjson.Fragment | None:
    """A `json` column, ready to go into a response without being parsed."""
    return None if text is None else orjson.Fragment(text)


def _nests_too_deep(document: Document) -> bool:
    level: list[object] = [document]
    for _ in range(_MAX_DEPTH):
        # The members of every list and dict in `level`, gathered several times faster than a
        # Python loop would.
        level = gc.get_referents(*level)
        if not level:
            return False
    return any(isinstance(value, dict | list) for value in level)

"""JSON request bodies: reading and parsing them, and holding them to their schemas."""

from typing import Any, TypeVar, cast

import orjson

from monotrunk.json_depth import nests_deeper
from monotrunk.web.contract import Operation
from monotrunk.web.errors import BodyTooLarge
from monotrunk.web.json_slices import loads_in_slices
from monotrunk.web.refusals import BadRequest, PayloadTooLarge
from monotrunk.web.request import ApiRequest

Document = dict[str, Any]
Body = TypeVar("Body")

SMALL_BODY_BYTES = 64 * 1024
_MAX_DEPTH = 128
# Up to here, one call holds the interpreter for only a few milliseconds.
_WHOLE_BYTES = 4 * 1024 * 1024


async def read_body(request: ApiRequest, limit: int, what: str) -> bytes:
    try:
        return await request.read(limit)
    except BodyTooLarge:
        raise PayloadTooLarge(f"{what} body too large") from None


def parse_document(body: bytes) -> Document:
    try:
        document = orjson.loads(body) if len(body) <= _WHOLE_BYTES else loads_in_slices(body)
    except orjson.JSONDecodeError as error:
        try:
            body.decode()
        except UnicodeDecodeError:
            raise BadRequest("invalid utf-8 body") from None
        raise BadRequest(f"invalid JSON at character {error.pos}: {error.msg}") from None
    if not isinstance(document, dict):
        raise BadRequest("the body must be a JSON object")
    if nests_deeper(document, _MAX_DEPTH):
        raise BadRequest(f"the body nests deeper than {_MAX_DEPTH} levels")
    return document


def checked(operation: Operation, document: Document, _: type[Body]) -> Body:
    """The document as the type generated from the operation's schema, once it fits that schema."""
    operation.check_body(document)
    return cast(Body, document)

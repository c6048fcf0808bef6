"""The monorepo API's wire format: how input is read, and how answers are wrapped."""

import re
from typing import Any, TypeVar, cast
from urllib.parse import unquote_to_bytes

import orjson
from starlette.responses import Response

from monotrunk.monorepo.errors import PlainRejection
from monotrunk.web.errors import ApiError, BodyTooLarge, SchemaViolation
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import json_response
from monotrunk.web.router import plain_error

Body = TypeVar("Body")

_MAX_BODY_BYTES = 2 * 1024 * 1024
_JSON_TYPE = re.compile(r"application/(?:[^;\s]*\+)?json\s*(?:;|$)", re.IGNORECASE)


def success(data: object) -> Response:
    return json_response({"req_result": True, "data": data, "err_message": ""})


def render_error(error: ApiError) -> Response:
    if isinstance(error, PlainRejection):
        return plain_error(error)
    message = "Internal server error" if error.status == 500 else error.message
    return json_response({"req_result": False, "data": None, "err_message": message}, error.status)


async def read_json(request: ApiRequest, shape: type[Body], *, optional: bool = False) -> Body:
    """The body, known to fit the schema that `shape` was generated from. It may default to `{}`."""
    is_json = _JSON_TYPE.match(request.headers.get("content-type", ""))
    not_json = "Expected request with `Content-Type: application/json`"
    if not (is_json or optional):
        raise PlainRejection(415, not_json)
    try:
        raw = await request.read(_MAX_BODY_BYTES)
        if optional and not raw:
            return shape()
        if not is_json:
            raise PlainRejection(415, not_json)
        body = orjson.loads(raw)
        request.operation.check_body(body)
    except BodyTooLarge:
        too_large = "Failed to buffer the request body: length limit exceeded"
        raise PlainRejection(413, too_large) from None
    except orjson.JSONDecodeError as error:
        raise PlainRejection(400, f"Failed to parse the request body as JSON: {error}") from None
    except SchemaViolation as error:
        raise PlainRejection(
            422, f"Failed to deserialize the JSON body into the target type: {error.message}"
        ) from None
    return cast(Body, body)


def read_query(request: ApiRequest) -> dict[str, Any]:
    try:
        return request.operation.parse_query(request.query)
    except SchemaViolation as error:
        raise PlainRejection(400, f"Failed to deserialize query string: {error.message}") from None


def unchecked_segment(request: ApiRequest, name: str) -> str:
    """Keeps bytes that are not UTF-8, for the operation to refuse in its own order of checks."""
    raw = unquote_to_bytes(request.raw_segments[name].encode("latin-1"))
    return raw.decode(errors="surrogateescape")

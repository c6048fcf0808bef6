"""The monorepo API's wire format: how input is read, and how answers are wrapped."""

import re
from typing import Any

import orjson
from starlette.responses import Response

from monotrunk.monorepo.errors import PlainRejection, bad_request
from monotrunk.web.errors import ApiError, BodyTooLarge, SchemaViolation
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import json_response
from monotrunk.web.router import plain_error

_MAX_BODY_BYTES = 2 * 1024 * 1024
_JSON_TYPE = re.compile(r"application/(?:[^;\s]*\+)?json\s*(?:;|$)", re.IGNORECASE)


def success(data: object) -> Response:
    return json_response({"req_result": True, "data": data, "err_message": ""})


def render_error(error: ApiError) -> Response:
    if isinstance(error, PlainRejection):
        return plain_error(error)
    message = "Internal server error" if error.status == 500 else error.message
    return json_response({"req_result": False, "data": None, "err_message": message}, error.status)


async def read_json(request: ApiRequest, *, optional: bool = False) -> Any:
    """The body, known to fit the operation's schema. An optional one defaults to `{}`."""
    is_json = _JSON_TYPE.match(request.headers.get("content-type", ""))
    not_json = "Expected request with `Content-Type: application/json`"
    if not (is_json or optional):
        raise PlainRejection(415, not_json)
    try:
        raw = await request.read(_MAX_BODY_BYTES)
        if optional and not raw:
            return {}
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
    return body


def read_query(request: ApiRequest) -> dict[str, Any]:
    try:
        return request.operation.parse_query(request.query)
    except SchemaViolation as error:
        raise PlainRejection(400, f"Failed to deserialize query string: {error.message}") from None


def without_nul(field: str, text: str) -> str:
    """Neither PostgreSQL nor a Git header can hold NUL."""
    if "\0" in text:
        raise bad_request(f"{field} must not contain NUL")
    return text


def page_window(page: int, per_page: int) -> tuple[int, int]:
    """Limit and offset, within what SQL takes."""
    largest = 2**63 - 1
    return min(int(per_page), largest), min(int(max(page - 1, 0) * per_page), largest)

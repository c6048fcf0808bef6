"""The one shape in which capture and every newer route send a refusal."""

from starlette.responses import Response

from monotrunk.web.errors import ApiError
from monotrunk.web.refusals import StateConflict
from monotrunk.web.responses import json_response
from monotrunk_models.errors import ErrorAnswer, ErrorCode

_CODES: dict[int, ErrorCode] = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    408: "request_timeout",
    409: "conflict",
    413: "payload_too_large",
    416: "range_not_satisfiable",
    429: "too_many_requests",
    500: "internal_error",
    503: "unavailable",
}


def json_error(error: ApiError) -> Response:
    code = error.code if isinstance(error, StateConflict) else _CODES[error.status]
    body: ErrorAnswer = {"error": {"code": code, "message": error.message}}
    challenge = {"www-authenticate": "Bearer"} if error.status == 401 else None
    return json_response(body, error.status, challenge)

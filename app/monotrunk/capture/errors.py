"""The capture API's refusals, and the one shape they are sent in."""

from starlette.responses import Response

from monotrunk.web.errors import ApiError
from monotrunk.web.responses import json_response
from monotrunk_models.capture import CaptureError, CaptureErrorCode

_CODES: dict[int, CaptureErrorCode] = {
    400: "bad_request",
    401: "unauthorized",
    404: "not_found",
    408: "request_timeout",
    409: "conflict",
    413: "payload_too_large",
    500: "internal_error",
    503: "unavailable",
}


class BadRequest(ApiError):
    def __init__(self, message: str) -> None:
        super().__init__(400, message)


class Unauthorized(ApiError):
    def __init__(self) -> None:
        super().__init__(401, "invalid ingest token")


class NotFound(ApiError):
    """Also what a token may not see, so that the answer does not confirm it exists."""

    def __init__(self) -> None:
        super().__init__(404, "not found")


class Conflict(ApiError):
    def __init__(self) -> None:
        super().__init__(409, "conflict")


class MissingRaw(ApiError):
    def __init__(self) -> None:
        super().__init__(409, "committed raw transcript is missing")


class TooLarge(ApiError):
    def __init__(self, message: str) -> None:
        super().__init__(413, message)


def render_error(error: ApiError) -> Response:
    code = "missing_raw" if isinstance(error, MissingRaw) else _CODES[error.status]
    body: CaptureError = {"error": {"code": code, "message": error.message}}
    challenge = {"www-authenticate": "Bearer"} if error.status == 401 else None
    return json_response(body, error.status, challenge)

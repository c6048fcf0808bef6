"""The refusals that capture and every newer route share. `json_errors` renders them."""

from monotrunk.web.errors import ApiError
from monotrunk_models.errors import ErrorCode


class BadRequest(ApiError):
    def __init__(self, message: str) -> None:
        super().__init__(400, message)


class Forbidden(ApiError):
    """For a caller who may know that the thing exists. Anyone else gets `NotFound`."""

    def __init__(self, message: str) -> None:
        super().__init__(403, message)


class NotFound(ApiError):
    """Also what a token may not see, so that the answer does not confirm it exists."""

    def __init__(self) -> None:
        super().__init__(404, "not found")


class StateConflict(ApiError):
    """The request contradicts what is stored."""

    code: ErrorCode = "conflict"

    def __init__(self, message: str = "conflict") -> None:
        super().__init__(409, message)


class PayloadTooLarge(ApiError):
    def __init__(self, message: str) -> None:
        super().__init__(413, message)


class TooManyRequests(ApiError):
    def __init__(self, message: str) -> None:
        super().__init__(429, message)

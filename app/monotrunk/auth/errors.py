"""The refusal of a request that has no valid token, for the routes that take any kind."""

from monotrunk.web.errors import ApiError


class NoValidToken(ApiError):
    def __init__(self) -> None:
        super().__init__(401, "a valid token is required")

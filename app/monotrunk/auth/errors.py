"""The refusal of a request that has no valid token, for the routes that take any kind."""

from monotrunk.web.errors import ApiError


class NoValidToken(ApiError):
    def __init__(self, message: str = "a valid token is required") -> None:
        super().__init__(401, message)


class DeadToken(NoValidToken):
    """Even where no token is needed: its holder would otherwise act as nobody, unawares."""

    def __init__(self) -> None:
        super().__init__("this token is unknown, revoked or expired")

"""Failures of a request. Each API renders them in its own shape."""


class ApiError(Exception):
    """A refusal. The message is for the client, and is never logged."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.message = message


class SchemaViolation(ApiError):
    """Input that the contract forbids. The message names the field, and never quotes its value."""

    def __init__(self, message: str) -> None:
        super().__init__(400, message)


class BadEncoding(ApiError):
    def __init__(self, name: str) -> None:
        super().__init__(400, f"invalid {name} encoding")


class BodyTooLarge(ApiError):
    def __init__(self, limit: int) -> None:
        super().__init__(413, f"request body exceeds {limit} bytes")


class BodyStalled(ApiError):
    def __init__(self, seconds: float) -> None:
        super().__init__(408, f"request body stalled for {seconds:g} seconds")


class Busy(ApiError):
    def __init__(self) -> None:
        super().__init__(503, "Service unavailable: too many large bodies are under way")

"""The rules for single fields that a schema cannot state."""

from collections.abc import Mapping

from monotrunk.web.refusals import BadRequest

MAX_ID_BYTES = 256


def idempotency_key(document: Mapping[str, object], field: str) -> str:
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

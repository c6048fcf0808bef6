"""The monorepo's refusals. Clients branch on the codes that open some of the texts."""

import re

from monotrunk.web.errors import ApiError

_ECHO_CHARACTERS = 256
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f-\x9f]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\0"}


class PlainRejection(ApiError):
    """Input that could not be read. Answered in plain text, without the envelope."""


def quoted(text: str) -> str:
    """Input as an error may echo it: on one line, and cut short."""
    escaped = _NEEDS_ESCAPE.sub(
        lambda match: _ESCAPES.get(match[0], f"\\u{{{ord(match[0]):x}}}"), text[:_ECHO_CHARACTERS]
    )
    return f'"{escaped}"'


def bad_request(message: str) -> ApiError:
    return ApiError(400, message)


def not_found(message: str) -> ApiError:
    return ApiError(404, message)


def conflict(message: str) -> ApiError:
    return ApiError(409, message)


def unauthenticated() -> ApiError:
    return ApiError(401, "authentication required")


def path_invalid(path: str, reason: str) -> ApiError:
    return bad_request(f"MONO_PATH_INVALID: {quoted(path)}: {reason}")


def path_conflict(path: str, component: str) -> ApiError:
    return conflict(
        f"MONO_PATH_CONFLICT: {quoted(path)}: {quoted(component)} exists and is not a directory"
    )


def path_uninitialized(path: str) -> ApiError:
    return conflict(
        f"MONO_PATH_UNINITIALIZED: {quoted(path)} does not exist yet; "
        "create it by pushing a repository to it"
    )


def import_path_invalid(path: str, reason: str) -> ApiError:
    return bad_request(f"IMPORT_REPO_PATH_INVALID: {quoted(path)}: {reason}")


def import_removed(path: str) -> ApiError:
    return conflict(
        f"IMPORT_REPO_REMOVED: {quoted(path)} was removed; push again to import it anew"
    )


def empty_directory() -> ApiError:
    return conflict("a directory cannot be empty; delete it from its parent")

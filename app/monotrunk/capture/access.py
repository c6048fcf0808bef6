"""Who may use the capture API."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.errors import Unauthorized


def require_capture_token(caller: Caller) -> Caller:
    if not caller.uses_sessions:
        raise Unauthorized
    return caller

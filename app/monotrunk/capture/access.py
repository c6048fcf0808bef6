"""Who may use the capture API."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.errors import Unauthorized


def require_capture_token(caller: Caller) -> Caller:
    if caller.uses_sessions:
        return caller
    if caller.token_id is None:
        raise Unauthorized
    raise Unauthorized("this token was issued with sessions 'none'")

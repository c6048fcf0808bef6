"""From what a person types, an id or a path, to sessions on the server."""

import os
from collections.abc import Iterator

from monotrunk.client.api import CaptureApi
from monotrunk.client.clones import monorepo_path_of
from monotrunk.client.terminal import one_line
from monotrunk.errors import UserError
from monotrunk_models.capture import SessionSummary


def capture_id_of(api: CaptureApi, given: int | str) -> int:
    if isinstance(given, int):
        return given
    # Checked again, because a server that does not know the filter answers with every session.
    found = [
        session
        for session in api.search_sessions(session=given)
        if given in (session["client_session_id"], session["client_session_id"].partition(":")[2])
    ]
    if not found:
        raise no_such_session(given)
    if len(found) > 1:
        choices = ", ".join(
            f"{each['capture_id']} (from {each['producer_id']} in {each['repo_id']})"
            for each in found
        )
        raise UserError(one_line(f"Several sessions have that id; give one of {choices}."))
    return found[0]["capture_id"]


def no_such_session(given: int | str) -> UserError:
    return UserError(
        f"There is no session {one_line(str(given))} that this token may read; "
        "`monotrunk capture list` shows those it may."
    )


def search(api: CaptureApi, file: str | None, **filters: str | None) -> Iterator[SessionSummary]:
    """`file` is a path in a clone on this machine, or else a monorepo path."""
    if file and (mapped := monorepo_path_of(file, api.server)):
        sessions = api.search_sessions(file=mapped, **filters)
        if first := next(sessions, None):
            yield first
            yield from sessions
        # What is neither here nor known there may be a monorepo path without its first slash.
        if first or os.path.lexists(file) or _is_plainly_local(file):
            return
    elif file and _is_plainly_local(file):
        raise UserError(
            f"{one_line(file)} is in no clone of this server; "
            "give a monorepo path, such as /project/pay/tax.py."
        )
    yield from api.search_sessions(file=file, **filters)


def _is_plainly_local(file: str) -> bool:
    return file.partition("/")[0] in (".", "..")

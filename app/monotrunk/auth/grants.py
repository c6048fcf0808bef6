"""What a token is to be given: checked, completed with defaults, and compared with its issuer."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import cast

from monotrunk.auth.scopes import is_covered, outermost
from monotrunk.config import Config
from monotrunk.storage.database import Row
from monotrunk.web.contract import Operation, load_contract
from monotrunk.web.errors import SchemaViolation
from monotrunk.web.refusals import Forbidden
from monotrunk.web.scalars import format_time, parse_time
from monotrunk_models.auth import SessionAccess, TokenRequest

_MAX_SCOPE_BYTES = 1024
_MAX_CHAIN = 8
_SESSION_ORDER = ("none", "own", "all")
# Said in place of the schema's patterns, by the field at fault.
_RULES = {
    r"(read|write)\.\d+": (
        f"must be a directory such as /project/app: at most {_MAX_SCOPE_BYTES} bytes, with no "
        "trailing slash, backslash or control character, and no empty, '.' or '..' part"
    ),
    "owner": (
        "must be 1 to 128 characters, with no control character and no space at either end, "
        "and not 'anonymous'"
    ),
    "label": "must be at most 256 characters, with no control character",
}


@dataclass(frozen=True)
class Grant:
    owner: str
    label: str
    read: tuple[str, ...]
    write: tuple[str, ...]
    sessions: SessionAccess
    is_admin: bool
    expires_at: datetime | None


def parse_grant(fields: Mapping[str, object]) -> Grant:
    asked = _checked(fields)
    owner, label = asked["owner"], asked.get("label", "")
    expires_at = parse_time("expires_at", asked.get("expires_at"))
    if expires_at and expires_at <= datetime.now(UTC):
        raise SchemaViolation("expires_at must lie in the future")
    if asked.get("admin"):
        return Grant(owner, label, ("/",), ("/",), "all", True, expires_at)
    write = outermost(asked.get("write", ()))
    read = outermost([*asked.get("read", asked.get("write", ["/"])), *write])
    return Grant(owner, label, read, write, asked.get("sessions", "own"), False, expires_at)


def require_narrower(grant: Grant, issuer: Row) -> None:
    """For an issuer who is no admin."""
    if fault := next(_excesses(grant, issuer), None):
        raise Forbidden(fault)


def unenforced(grant: Grant, config: Config) -> Iterator[str]:
    """Where the server lets anyone do more than the token says."""
    if config.git.anonymous_access and "/" not in grant.read:
        yield (
            "read does not confine this token's access to code, since anyone may read all of it "
            "here; set git.anonymous_access = false"
        )
    if config.git.push_auth == "none" and "/" not in grant.write:
        yield (
            "write does not confine this token, since anyone may write here; "
            "set git.push_auth = 'token'"
        )


def _excesses(grant: Grant, issuer: Row) -> Iterator[str]:
    if grant.owner != issuer["owner"]:
        yield "owner: only an admin may issue a token for another owner"
    if grant.is_admin:
        yield "admin: only an admin may issue an admin token"
    if not all(is_covered(each, issuer["write_paths"]) for each in grant.write):
        yield "write: wider than the issuing token's"
    if not all(is_covered(each, issuer["read_paths"]) for each in grant.read):
        yield "read: wider than the issuing token's"
    if _SESSION_ORDER.index(grant.sessions) > _SESSION_ORDER.index(issuer["sessions"]):
        yield f"sessions: wider than the issuing token's, which is '{issuer['sessions']}'"
    # asyncpg returns the calendar's last instant without a zone.
    end = issuer["expires_at"] and issuer["expires_at"].replace(tzinfo=UTC)
    if end and (grant.expires_at is None or grant.expires_at > end):
        yield f"expires_at: must be no later than the issuing token's, {format_time(end)}"
    if len(issuer["issuer_ids"]) + 1 >= _MAX_CHAIN:
        yield f"a chain of tokens that issued one another is at most {_MAX_CHAIN} long"


def _checked(fields: Mapping[str, object]) -> TokenRequest:
    try:
        _issuing().check_body(dict(fields))
    except SchemaViolation as violation:
        field = violation.message.partition(":")[0]
        for pattern, rule in _RULES.items():
            if re.fullmatch(pattern, field):
                raise SchemaViolation(f"{field}: {rule}") from None
        raise
    asked = cast(TokenRequest, fields)
    for field, scopes in (("read", asked.get("read", ())), ("write", asked.get("write", ()))):
        if any(len(each.encode()) > _MAX_SCOPE_BYTES for each in scopes):
            raise SchemaViolation(f"{field}: a scope exceeds {_MAX_SCOPE_BYTES} bytes")
    return asked


@cache
def _issuing() -> Operation:
    """The contract's rules hold for the admin command too, which has no request."""
    operations = load_contract(frozenset({"trunk"})).operations
    return next(each for each in operations if each.id == "issueToken")

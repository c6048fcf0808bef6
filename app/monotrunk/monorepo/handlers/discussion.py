"""The change-list routes that answer plain JSON."""

from typing import TypeVar

from monotrunk.auth.caller import Caller
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.monorepo.review import discussion, opening
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.json_bodies import checked, parse_document, read_body
from monotrunk.web.paging import PageRequest
from monotrunk.web.request import ApiRequest
from monotrunk_models.review import (
    ApprovalGiven,
    ApprovalRequest,
    Comment,
    CommentPage,
    CommentRequest,
    OpenChangeListRequest,
    OpenedChangeList,
)

Body = TypeVar("Body")

# The longest text fits even if each character is escaped.
_MAX_BODY_BYTES = 1024 * 1024


async def open_change_list(monorepo: Monorepo, request: ApiRequest) -> OpenedChangeList:
    caller, body = await _read(monorepo, request, OpenChangeListRequest)
    return await opening.open_change_list(monorepo, caller, body)


async def approve_change_list(monorepo: Monorepo, request: ApiRequest) -> ApprovalGiven:
    caller, body = await _read(monorepo, request, ApprovalRequest)
    return await discussion.approve(monorepo, caller, request.segment("link"), body["head"])


async def add_comment(monorepo: Monorepo, request: ApiRequest) -> Comment:
    caller, body = await _read(monorepo, request, CommentRequest)
    return await discussion.add_comment(monorepo, caller, request.segment("link"), body)


async def list_comments(monorepo: Monorepo, request: ApiRequest) -> CommentPage:
    caller = monorepo.access.reader(caller_of(request))
    request.operation.parse_query(request.query)
    page = PageRequest.parse(request.query)
    return await discussion.list_comments(monorepo, caller, request.segment("link"), page)


async def _read(monorepo: Monorepo, request: ApiRequest, shape: type[Body]) -> tuple[Caller, Body]:
    caller = caller_of(request)
    monorepo.access.writer(caller)  # Before the body is judged.
    document = parse_document(await read_body(request, _MAX_BODY_BYTES, "request"))
    return caller, checked(request.operation, document, shape)

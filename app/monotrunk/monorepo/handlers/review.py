"""The change-list routes that answer in the envelope."""

from monotrunk.auth.caller import Caller
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.monorepo.handlers.envelope import read_json, unchecked_segment
from monotrunk.monorepo.review import opening, operations
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.request import ApiRequest
from monotrunk_models.monorepo import (
    ChangeListDetail,
    GetChangeListDiffsRequest,
    GetChangeListDiffsResult,
    ListChangedFilesResult,
    ListChangeListsRequest,
    ListChangeListsResult,
    MergeChangeListRequest,
)


async def list_change_lists(monorepo: Monorepo, request: ApiRequest) -> ListChangeListsResult:
    caller = _admit_before_body(monorepo, request)
    body = await read_json(request, ListChangeListsRequest)
    page, per_page = body["pagination"]["page"], body["pagination"]["per_page"]
    return await operations.list_change_lists(monorepo, caller, body["additional"], page, per_page)


async def get_change_list(monorepo: Monorepo, request: ApiRequest) -> ChangeListDetail:
    return await operations.get_change_list(monorepo, caller_of(request), _link(request))


async def list_changed_files(monorepo: Monorepo, request: ApiRequest) -> ListChangedFilesResult:
    return await operations.list_changed_files(monorepo, caller_of(request), _link(request))


async def get_change_list_diffs(
    monorepo: Monorepo, request: ApiRequest
) -> GetChangeListDiffsResult:
    caller = _admit_before_body(monorepo, request)
    body = await read_json(request, GetChangeListDiffsRequest)
    page, per_page = body["pagination"]["page"], body["pagination"]["per_page"]
    return {"page": await operations.list_diffs(monorepo, caller, _link(request), page, per_page)}


async def merge_change_list(monorepo: Monorepo, request: ApiRequest) -> None:
    caller = _admit_before_body(monorepo, request)
    body = await read_json(request, MergeChangeListRequest, optional=True)
    how = body.get("expected_head"), body.get("strategy", "squash"), body.get("message")
    await operations.merge_change_list(monorepo, caller, _link(request), *how)


async def close_change_list(monorepo: Monorepo, request: ApiRequest) -> None:
    await opening.close_change_list(monorepo, caller_of(request), _link(request))


async def reopen_change_list(monorepo: Monorepo, request: ApiRequest) -> None:
    await opening.reopen_change_list(monorepo, caller_of(request), _link(request))


def _admit_before_body(monorepo: Monorepo, request: ApiRequest) -> Caller:
    """The operation checks again. On these routes, 401 comes before any fault of the body."""
    caller = caller_of(request)
    monorepo.access.reader(caller)
    return caller


def _link(request: ApiRequest) -> str:
    return unchecked_segment(request, "link")

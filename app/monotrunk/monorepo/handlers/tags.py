"""The tag routes."""

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.monorepo.handlers.envelope import read_json, read_query, unchecked_segment
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.tags import operations
from monotrunk.web.request import ApiRequest
from monotrunk_models.monorepo import CreateTagRequest, DeleteTagResult, ListTagsResult, Tag


async def create_tag(monorepo: Monorepo, request: ApiRequest) -> Tag:
    body = await read_json(request, CreateTagRequest)
    return await operations.create_tag(monorepo, caller_of(request), body)


async def list_tags(monorepo: Monorepo, request: ApiRequest) -> ListTagsResult:
    query = read_query(request)
    return await operations.list_tags(
        monorepo, caller_of(request), query["path"], query["page"], query["per_page"]
    )


async def get_tag(monorepo: Monorepo, request: ApiRequest) -> Tag:
    path, name = read_query(request).get("path"), unchecked_segment(request, "name")
    return await operations.get_tag(monorepo, caller_of(request), path, name)


async def delete_tag(monorepo: Monorepo, request: ApiRequest) -> DeleteTagResult:
    path, name = read_query(request).get("path"), unchecked_segment(request, "name")
    await operations.delete_tag(monorepo, caller_of(request), path, name)
    return {"deleted_tag": name, "message": f"Tag '{name}' successfully deleted"}

"""The batch API: for each object, what the client has to do, or why it cannot."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from monotrunk.auth.caller import Caller
from monotrunk.monorepo.lfs import access, uploads
from monotrunk.monorepo.lfs.objects import LfsObject, find_objects, get_object, unknown_object
from monotrunk.monorepo.lfs.pointers import Pointer
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.errors import ApiError
from monotrunk_models.lfs import LfsAction, LfsBatchAnswer, LfsBatchObject, LfsBatchRequest

_MAX_OBJECTS = 1000


class WayBack(NamedTuple):
    """How the client reaches this server again."""

    server_url: str
    header: Mapping[str, str]

    def action(self, directory: str, route: str = "") -> LfsAction:
        href = f"{self.server_url}{quote(directory)}.git/info/lfs{route}"
        return {"href": href, "header": dict(self.header)}


async def answer_batch(
    monorepo: Monorepo, caller: Caller, address: str, asked: LfsBatchRequest, way: WayBack
) -> LfsBatchAnswer:
    is_upload = asked["operation"] == "upload"
    admitted = (access.as_uploader if is_upload else access.as_reader)(monorepo, caller, address)
    if len(asked["objects"]) > _MAX_OBJECTS:
        raise ApiError(413, f"a batch holds at most {_MAX_OBJECTS} objects")
    named = [Pointer(each["oid"], int(each["size"])) for each in asked["objects"]]
    stored = await find_objects(monorepo, admitted.caller, (each.oid for each in named))

    def refusal(each: Pointer) -> ApiError | None:
        if asked.get("hash_algo", "sha256") != "sha256":
            return ApiError(409, "hash_algo must be sha256")
        if fault := uploads.name_fault(each):
            return ApiError(422, fault)
        if each.oid in stored:
            return _wrong_size(stored[each.oid], each.size)
        if not is_upload:
            return unknown_object()
        fault = uploads.size_fault(monorepo, each.size)
        return ApiError(422, fault) if fault else None

    refusals = {each: refusal(each) for each in named}
    present = [each for each in refusals if each.oid in stored and not refusals[each]]
    adopted = await uploads.adopt(monorepo, admitted, present) if is_upload else set()

    def answer(each: Pointer) -> LfsBatchObject:
        item: LfsBatchObject = {"oid": each.oid, "size": each.size}
        directory, content = admitted.directory, f"/content/{each.oid}"
        if refused := refusals[each]:
            item["error"] = {"code": refused.status, "message": refused.message}
        elif not is_upload:
            item["actions"] = {"download": way.action(directory, content)}
        elif each.oid not in adopted:
            item["actions"] = {
                "upload": way.action(directory, f"{content}?size={each.size}"),
                "verify": way.action(directory, "/verify"),
            }
        return item

    return {"transfer": "basic", "hash_algo": "sha256", "objects": list(map(answer, named))}


async def verify(monorepo: Monorepo, reader: access.Admitted, named: Pointer) -> None:
    if refusal := _wrong_size(await get_object(monorepo, reader.caller, named.oid), named.size):
        raise refusal


def _wrong_size(stored: LfsObject, size: int) -> ApiError | None:
    if stored.size == size:
        return None
    return ApiError(422, f"the object has {stored.size} bytes, not {size}")

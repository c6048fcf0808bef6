"""The first step of a fetch or a push: telling the client what the repository has."""

from monotrunk.auth.caller import Caller
from monotrunk.git import protocol
from monotrunk.git.invocation import git
from monotrunk.git.repository import Repository, Snapshot
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.lookup import find_repository
from monotrunk.monorepo.transport.receiving import admit_pusher
from monotrunk.monorepo.transport.wire import ProtocolVersion, repository_path
from monotrunk.web.errors import ApiError


async def advertise(
    monorepo: Monorepo, caller: Caller, address: str, service: str, version: ProtocolVersion
) -> bytes:
    path = repository_path(address)
    if service == "git-receive-pack":
        return await _for_push(monorepo, admit_pusher(monorepo, caller, path), path)
    if service == "git-upload-pack":
        reader = monorepo.access.reader(caller)
        repository, snapshot = await find_repository(monorepo, reader, path)
        return protocol.advertise_v2() if version == 2 else await _v0_refs(repository, snapshot)
    raise ApiError(403, "unknown service") if service else bad_request("missing service parameter")


async def _for_push(monorepo: Monorepo, pusher: Caller, path: str) -> bytes:
    if paths.is_below(path, monorepo.layout.import_dir) and not await monorepo.import_at(path):
        return protocol.advertise_for_push([])  # The push will create it.
    _, snapshot = await find_repository(monorepo, pusher, path)
    return protocol.advertise_for_push(snapshot.refs)


async def _v0_refs(repository: Repository, snapshot: Snapshot) -> bytes:
    async with repository.workspace(snapshot.head) as workspace:
        workspace.set_refs(snapshot.ids, snapshot.default_branch)
        refs = await workspace.run(
            git("upload-pack", "--stateless-rpc", "--advertise-refs", operands=["."])
        )
    return protocol.service_header("git-upload-pack") + refs

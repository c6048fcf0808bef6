"""`git-lfs-authenticate`: tells git-lfs where the HTTP side is, and gives it a ticket."""

import orjson

from monotrunk.auth import tickets
from monotrunk.monorepo.lfs import access
from monotrunk.monorepo.lfs.batches import WayBack
from monotrunk.ssh.receive_pack import require_pushing
from monotrunk.ssh.visit import SshVisit


async def authenticate(visit: SshVisit, address: str, *, is_upload: bool) -> None:
    """Locking counts as an upload."""
    if is_upload:
        require_pushing(visit)
    admit = access.as_locker if is_upload else access.as_reader
    directory, header = admit(visit.monorepo, visit.caller, address).directory, {}
    if visit.key_id is not None:
        header["Authorization"] = await tickets.issue_ticket(
            visit.monorepo.database, visit.key_id, directory, may_write=is_upload
        )
    action = WayBack(visit.server_url, header).action(directory)
    answer = {**action, "expires_in": int(tickets.RENEW_AFTER.total_seconds())}
    await visit.channel.write(orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE))

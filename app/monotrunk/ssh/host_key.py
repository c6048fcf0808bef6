"""The host key. It is in the database, so every node has it, and so has a restored backup."""

import asyncssh

from monotrunk.storage.database import Database

_ALGORITHM = "ssh-ed25519"


async def load_host_key(database: Database) -> asyncssh.SSHKey:
    while (stored := await database.fetch_value("auth/ssh_host_key_get", _ALGORITHM)) is None:
        fresh = asyncssh.generate_private_key(_ALGORITHM).export_private_key().decode()
        await database.execute("auth/ssh_host_key_insert", _ALGORITHM, fresh)
    return asyncssh.import_private_key(stored)

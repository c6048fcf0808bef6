"""How much is sent ahead, to a client that behaves as OpenSSH does and to ones that do not."""

import asyncio
import random
import socket

import asyncssh
import pytest
from asyncssh.constants import MSG_REQUEST_FAILURE, MSG_UNIMPLEMENTED
from dulwich.protocol import pkt_line

from monotrunk.ssh.connection import SshConnection
from tests.monorepo.api import Api
from tests.monorepo.repositories import publish


def connect(server, user, **options):
    keys = {"client_keys": [user.key_file], "known_hosts": None, "agent_path": None}
    return asyncssh.connect(
        "127.0.0.1", server.ssh_port, username="git", config=None, **keys, **options
    )


def test_a_client_that_only_claims_to_be_openssh_gets_its_whole_window(server, user, git, place):
    """This one reopens its window only when half of it is used."""
    large = random.Random(0).randbytes(2_500_000)
    head = publish(git, Api(server), place, {"large": large}).head()
    request = pkt_line(f"want {head}\n".encode()) + b"0000" + pkt_line(b"done\n")

    async def clone():
        async with connect(server, user, client_version="OpenSSH_9.9-variant") as client:
            options = {"input": request, "encoding": None, "window": 1 << 30, "timeout": 30}
            return await client.run(f"git-upload-pack {place}", check=True, **options)

    assert len(asyncio.run(clone()).stdout) > len(large)


@pytest.mark.parametrize(
    ("kind", "size", "count"),
    [(MSG_UNIMPLEMENTED, 1 << 20, 10), (MSG_REQUEST_FAILURE, 0, 10_001)],
    ids=["in the socket", "until keys are agreed"],
)
def test_a_connection_whose_answers_pile_up_is_dropped(kind, size, count):
    """Driven from within, since a real client needs 300,000 requests to get this far."""

    async def answer(ours):
        key = asyncssh.generate_private_key("ssh-ed25519")
        options = asyncssh.SSHServerConnectionOptions(server_host_keys=[key], gss_host=None)
        loop = asyncio.get_running_loop()
        _, connection = await loop.connect_accepted_socket(lambda: SshConnection(options), ours)
        dropped = []
        for _ in range(2):
            for _ in range((count + 1) // 2):
                connection.send_packet(kind, bytes(size))
            await asyncio.sleep(0.01)
            dropped.append(connection.is_closed())
        return dropped

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        with socket.create_connection(listener.getsockname()):
            assert asyncio.run(answer(listener.accept()[0])) == [False, True]

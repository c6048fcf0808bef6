"""How much is sent ahead, to a client that behaves as OpenSSH does and to ones that do not."""

import asyncio
import random

import asyncssh
import pytest
from asyncssh.constants import MSG_GLOBAL_REQUEST
from asyncssh.packet import Boolean, String
from dulwich.protocol import pkt_line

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


def test_tiny_packets_are_refused(server, user):
    async def run():
        async with connect(server, user) as client:
            await client.run("git-upload-pack /project", input="0000", max_pktsize=8, timeout=30)

    with pytest.raises(asyncssh.ChannelOpenError):
        asyncio.run(run())


def test_a_client_whose_answers_pile_up_is_dropped(server, user):
    """It starts to agree on new keys, during which the server may not answer, and only asks on."""

    async def ask_on():
        async with connect(server, user) as client:
            client._recv_handler = lambda: False
            client._send_kexinit()
            client._kex_complete = True
            for _ in range(10_001):
                client.send_packet(MSG_GLOBAL_REQUEST, String("ping"), Boolean(True))
            await asyncio.wait_for(client.wait_closed(), 30)

    asyncio.run(ask_on())
    assert user.run(server, "git-upload-pack /project").returncode == 0

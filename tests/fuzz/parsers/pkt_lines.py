"""What a Git client sends, over HTTP or SSH: understood, or else a `ProtocolError`."""

import asyncio
import io
from contextlib import suppress

from dulwich.protocol import pkt_line
from hypothesis import strategies as st

from monotrunk.git.protocol import FLUSH, ProtocolError, list_refs, read_push_request
from monotrunk.git.repository import Ref, Snapshot
from monotrunk.ssh.packets import PacketReader

_ID, _MAIN = b"1" * 40, "refs/heads/main"
_SNAPSHOT = Snapshot([Ref(_MAIN, "1" * 40), Ref("refs/tags/v1", "2" * 40, "1" * 40)], _MAIN, None)
_NOISE = st.binary(max_size=8) | st.text(max_size=8).map(str.encode)
_NAMES = st.sampled_from([_MAIN.encode(), b"", b"HEAD", "\U0001f511".encode() * 4095]) | _NOISE
_IDS = st.sampled_from([_ID, _ID, b"0" * 40, b"A" * 40, b"g" * 40, _ID[1:]])
_CAPABILITIES = st.lists(st.sampled_from([b"report-status", b"side-band-64k", b"push-options"]))
_COMMANDS = st.tuples(_IDS, _IDS, _NAMES, _CAPABILITIES.map(b" ".join)).map(b"%b %b %b\0%b".__mod__)
_WORDS = [b"command=ls-refs\n", b"symrefs", b"peel", b"unborn", b"shallow " + _ID, b"review", b""]
_LINES = _COMMANDS | st.sampled_from(_WORDS) | _NAMES.map(b"ref-prefix ".__add__) | _NOISE
_HEADERS = [FLUSH, b"0001", b"0002", b"0003", b"ffff", b"-005", b"0x05", b" 005", b"0_05", b"+005"]
_PACKETS = _LINES.map(pkt_line) | st.just(FLUSH) | st.sampled_from(_HEADERS) | _NOISE
_STARTS = st.lists(_COMMANDS, max_size=3) | st.just(_WORDS[:1])
_BODIES = st.builds(
    lambda start, rest: b"".join([*map(pkt_line, start), *rest, FLUSH]), _STARTS, st.lists(_PACKETS)
)
# A body, the size of the pieces that it comes in, and why its refs are refused.
CASES = st.tuples(_BODIES, st.integers(1, 70_000), st.text() | st.just("\U0001f511" * 20_000))


def check(case):
    body, piece_bytes, reason = case
    with suppress(ProtocolError):
        request = read_push_request(stream := io.BytesIO(body))
        _split(body[: stream.tell()])
        _split(request.report({ref: reason for ref, _, _ in request.commands}, [reason]))
    with suppress(ProtocolError):
        _split(list_refs(body, _SNAPSHOT) or b"")
    assert asyncio.run(_over_ssh(body, piece_bytes)) == asyncio.run(_over_ssh(body, len(body)))


def _split(data):
    """Fails unless it is whole pkt-lines and nothing else, by Git's own rules."""
    at = 0
    while at < len(data):
        header = data[at : at + 4]
        assert len(header) == 4, header
        assert not header.strip(b"0123456789abcdefABCDEF"), header
        assert int(header, 16) != 3
        assert int(header, 16) <= 65520
        at += max(int(header, 16), 4)
    assert at == len(data)


async def _over_ssh(body, piece_bytes):
    async def pieces():
        for start in range(0, len(body), piece_bytes):
            yield body[start : start + piece_bytes]

    reader, packets = PacketReader(pieces()), []
    with suppress(ProtocolError):
        async for packet in reader.section():
            packets.append(packet)
    assert b"".join([*packets, *[piece async for piece in reader.rest()]]) == body
    return packets

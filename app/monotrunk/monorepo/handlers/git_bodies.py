"""The bodies of Git's requests, which may come compressed."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from typing import IO, NamedTuple

from monotrunk.monorepo.errors import bad_request
from monotrunk.web.budget import UNCOUNTED_BYTES, Spool
from monotrunk.web.errors import BodyTooLarge
from monotrunk.web.request import ApiRequest

_INFLATE_BYTES = 64 * 1024
_MAX_FETCH_REQUEST_BYTES = 32 * 1024 * 1024
_HAVE = b"have "


class FetchRequest(NamedTuple):
    body: bytes | IO[bytes]  # A file unless it is small. Only git reads a large one.
    is_clone: bool


async def read_fetch_request(request: ApiRequest) -> FetchRequest:
    spool = request.resources.enter_context(Spool(request.share))
    is_clone, tail = True, b""
    async for chunk in inflated(request, _MAX_FETCH_REQUEST_BYTES):
        spool.write(chunk)
        is_clone = is_clone and _HAVE not in tail + chunk
        tail = chunk[-len(_HAVE) :]
    body = await spool.read() if spool.size <= UNCOUNTED_BYTES else spool.as_file()
    return FetchRequest(body, is_clone)


async def inflated(request: ApiRequest, limit: int) -> AsyncIterator[bytes]:
    """The body, with `limit` applied both as sent and as inflated."""
    is_gzip = request.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip")
    inflater, size = zlib.decompressobj(wbits=31), 0
    async for chunk in request.chunks(limit):
        if not is_gzip:
            yield chunk
            continue
        try:
            while not inflater.eof and (piece := inflater.decompress(chunk, _INFLATE_BYTES)):
                size += len(piece)
                if size > limit:
                    raise BodyTooLarge(limit)
                yield piece
                chunk = inflater.unconsumed_tail
                await asyncio.sleep(0)  # One chunk can inflate a thousandfold.
        except zlib.error:
            raise bad_request("the request body is not valid gzip") from None

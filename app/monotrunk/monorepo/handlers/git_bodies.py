"""The bodies of Git's requests, which may come compressed."""

import asyncio
import zlib
from collections.abc import AsyncIterator

from monotrunk.monorepo.errors import bad_request
from monotrunk.web.errors import BodyTooLarge
from monotrunk.web.request import ApiRequest

_INFLATE_BYTES = 64 * 1024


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

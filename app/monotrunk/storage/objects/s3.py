"""Objects in an S3 bucket, on AWS or any compatible server."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

import aiohttp
from aiobotocore.config import AioConfig
from aiobotocore.session import get_session
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    NoCredentialsError,
    ParamValidationError,
    SSLError,
)

from monotrunk.config import ObjectStorageConfig
from monotrunk.errors import Unavailable, UserError
from monotrunk.storage.objects.store import READ_SIZE, ObjectMissing, regroup
from monotrunk.storage.retries import Hiccup, Throttled

if TYPE_CHECKING:
    from aiobotocore.response import StreamingBody
    from types_aiobotocore_s3 import S3Client
    from types_aiobotocore_s3.type_defs import CompletedPartTypeDef

# One part is held in memory per upload. S3 allows 10,000 parts, so an object may reach 78 GiB.
PART_SIZE = 8 * 1024 * 1024
_CONNECT_SECONDS = 3
_SILENCE_SECONDS = 15
# aiohttp's read timeout starts only once the body is sent, so sending needs a limit of its own.
_CALL_SECONDS = 60
# A call that lasts this long is slow or unheard. A ping, given as long again, tells which.
_DOUBT_SECONDS = 5
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
# S3 sends these with 400, or in the body of a 200.
_PASSING_CODES = ("RequestTimeout", "InternalError", "SlowDown")
_REFUSALS = {
    "NoSuchBucket": "the S3 bucket does not exist",
    "404": "the S3 bucket does not exist",
    "403": "the S3 server refused the credentials",
    "AccessDenied": "the S3 server refused the credentials",
    "InvalidAccessKeyId": "the S3 server refused the credentials",
    "SignatureDoesNotMatch": "the S3 server refused the credentials",
}


@asynccontextmanager
async def open_s3_store(settings: ObjectStorageConfig) -> AsyncIterator["S3Store"]:
    s3 = settings.s3
    assert s3.bucket, "the configuration rules require a bucket"
    options = AioConfig(
        connect_timeout=_CONNECT_SECONDS,
        read_timeout=_SILENCE_SECONDS,
        # One retry covers a pooled connection that went stale; more would delay the 503.
        retries={"mode": "standard", "total_max_attempts": 2},
        # Downloads hold a connection for as long as their client reads.
        max_pool_connections=256,
        # Some servers refuse the checksum headers and chunked encoding sent by default.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
        s3={"addressing_style": "path" if settings.storage_type == "s3compatible" else "auto"},
    )
    client = get_session().create_client(
        "s3",
        region_name=s3.region or None,
        endpoint_url=s3.endpoint_url or None,
        aws_access_key_id=s3.access_key_id or None,
        aws_secret_access_key=s3.secret_access_key or None,
        config=options,
    )
    async with AsyncExitStack() as stack:
        try:
            store = S3Store(await stack.enter_async_context(client), s3.bucket)
        except BotoCoreError as error:
            raise UserError(
                f"Cannot set up the S3 client ({type(error).__name__}); "
                "check [object_storage.s3] and the AWS_* environment variables."
            ) from None
        yield store


class S3Store:
    def __init__(self, client: "S3Client", bucket: str) -> None:
        self._client = client
        self._bucket = bucket

    async def put(self, key: str, chunks: AsyncIterable[bytes]) -> None:
        async with aclosing(regroup(chunks, PART_SIZE)) as parts:
            part = await anext(parts)
            if len(part) < PART_SIZE:
                async with self._call():
                    await self._client.put_object(Bucket=self._bucket, Key=key, Body=part)
                return
            async with self._multipart_upload(key) as (upload_id, sent):
                while part:
                    number = len(sent) + 1
                    async with self._call():
                        reply = await self._client.upload_part(
                            Bucket=self._bucket,
                            Key=key,
                            UploadId=upload_id,
                            PartNumber=number,
                            Body=part,
                        )
                    sent.append({"PartNumber": number, "ETag": reply["ETag"]})
                    part = await anext(parts, b"")

    @asynccontextmanager
    async def open(self, key: str, start: int = 0) -> AsyncIterator[AsyncIterator[bytes]]:
        async with self._call(key):
            get = partial(self._client.get_object, Bucket=self._bucket, Key=key)
            body = (await (get(Range=f"bytes={start}-") if start else get()))["Body"]
        async with body, aclosing(_read(body)) as chunks:
            yield chunks

    async def copy(self, source: str, target: str) -> None:
        async with self._call(source):
            await self._client.copy_object(
                Bucket=self._bucket, Key=target, CopySource={"Bucket": self._bucket, "Key": source}
            )

    async def delete(self, key: str) -> None:
        with suppress(ObjectMissing):
            async with self._call(key):
                await self._client.delete_object(Bucket=self._bucket, Key=key)

    async def ping(self) -> None:
        async with self._call():
            await self._client.head_bucket(Bucket=self._bucket)

    async def keys(self, prefix: str) -> AsyncIterator[str]:
        paginator = self._client.get_paginator("list_objects_v2")
        with _store_faults():
            async for page in paginator.paginate(Bucket=self._bucket, Prefix=prefix):
                for item in page.get("Contents", ()):
                    yield item["Key"]

    @asynccontextmanager
    async def _call(
        self, key: str | None = None, seconds: float = _CALL_SECONDS
    ) -> AsyncIterator[None]:
        with _store_faults(key):
            async with asyncio.timeout(seconds) as deadline:
                doubt = asyncio.create_task(self._expire_if_silent(deadline))
                try:
                    yield
                finally:
                    doubt.cancel()

    async def _expire_if_silent(self, deadline: asyncio.Timeout) -> None:
        while True:
            await asyncio.sleep(_DOUBT_SECONDS)
            try:
                async with asyncio.timeout(_DOUBT_SECONDS):
                    with suppress(Unavailable), _store_faults():
                        await self._client.head_bucket(Bucket=self._bucket)
            except TimeoutError:
                if not deadline.expired():
                    deadline.reschedule(0)
                return

    @asynccontextmanager
    async def _multipart_upload(
        self, key: str
    ) -> AsyncIterator[tuple[str, list["CompletedPartTypeDef"]]]:
        """Completes the upload with the parts added to the list, or aborts it on any failure."""
        async with self._call():
            upload = await self._client.create_multipart_upload(Bucket=self._bucket, Key=key)
        upload_id = upload["UploadId"]
        parts: list[CompletedPartTypeDef] = []
        try:
            yield upload_id, parts
            async with self._call():
                await self._client.complete_multipart_upload(
                    Bucket=self._bucket,
                    Key=key,
                    UploadId=upload_id,
                    MultipartUpload={"Parts": parts},
                )
        except BaseException:
            with suppress(Unavailable):
                async with self._call(seconds=_CONNECT_SECONDS):
                    await self._client.abort_multipart_upload(
                        Bucket=self._bucket, Key=key, UploadId=upload_id
                    )
            raise


@contextmanager
def _store_faults(key: str | None = None) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code", "")
        if code == "NoSuchKey" and key is not None:
            raise ObjectMissing(key) from None
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        is_passing = status in _PASSING_STATUSES or code in _PASSING_CODES
        kind = Throttled if is_passing else Unavailable
        raise kind(_REFUSALS.get(code, "the S3 server answered with an error")) from error
    except NoCredentialsError as error:
        raise Unavailable("no S3 credentials were found") from error
    except ParamValidationError as error:
        raise Unavailable("the S3 bucket's name is not valid") from error
    except SSLError as error:
        raise Unavailable("TLS to the S3 server failed, or it is not trusted") from error
    except (BotoCoreError, aiohttp.ClientError, OSError) as error:
        raise Hiccup("the S3 server cannot be reached") from error


async def _read(body: "StreamingBody") -> AsyncGenerator[bytes, None]:
    while True:
        with _store_faults():
            chunk = await body.read(READ_SIZE)
        if not chunk:
            return
        yield chunk

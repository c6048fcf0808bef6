"""The server's API as methods."""

import ssl
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from typing import Any, ClassVar, cast
from urllib.parse import quote

import httpx
import orjson

from monotrunk.client.terminal import one_line
from monotrunk.errors import UserError
from monotrunk_models.capture import (
    BlobFinalize,
    CaptureLimits,
    Checkpoint,
    CheckpointInput,
    Event,
    FileOp,
    FileOpBatch,
    Session,
    SessionErased,
    SessionPut,
    SessionSummary,
    SubAgent,
)

PREFIX = "api/v1/agent-capture"
PAGE_SIZE = 200
TIMEOUT = httpx.Timeout(120, connect=5)
RETRY_WAITS = (0.25, 0.5, 1, 2, 4, 8, 15, 30)
# A server that has never answered is more likely absent than restarting, so say so soon.
RETRIES_BEFORE_FIRST_ANSWER = 2
PASSING_STATUSES = {408, 429, 502, 503, 504}


class Unreachable(UserError):
    """The server stayed away for longer than the retries lasted."""


class Refused(UserError):
    """The server turned down one request; others may still succeed."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"The server answered {status}: {message}.")
        self.status = status


class Conflicting(Refused):
    """The key is taken by other content, or the session has been tombstoned."""

    def __init__(self, message: str) -> None:
        super().__init__(409, message)


class ServerApi(ABC):
    """Requests with a token, their retries, and a sentence for each way that they fail."""

    prefix: ClassVar[str]
    retry_waits: ClassVar[Sequence[float]] = RETRY_WAITS

    def __init__(
        self,
        server: httpx.URL,
        token: str,
        waits: Sequence[float] | None = None,
        token_source: str = "the caller",
    ) -> None:
        self.server = server
        self.token = token
        self._name = str(server.copy_with(userinfo=b"")).rstrip("/")
        self._waits = self.retry_waits if waits is None else waits
        self._token_source = token_source
        self._has_answered = False
        self._http = httpx.Client(
            base_url=f"{self._name}/{self.prefix}",
            headers={b"Authorization": b"Bearer " + token.encode()},
            timeout=TIMEOUT,
            # Loading the authorities takes 50 ms. Plain HTTP gets a context that trusts nobody.
            verify=server.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )

    def close(self) -> None:
        self._http.close()

    def _items(self, path: str, filters: dict[str, str]) -> Iterator[Any]:
        query = {**filters, "limit": str(PAGE_SIZE)}
        while True:
            page = self._json(self._http.build_request("GET", path, params=query))
            yield from page["items"]
            if page["next_cursor"] is None:
                return
            query["cursor"] = page["next_cursor"]

    def _call(
        self, method: str, path: str, body: bytes | None = None, media: str = "application/json"
    ) -> Any:
        headers = {"Content-Type": media} if body is not None else {}
        return self._json(self._http.build_request(method, path, content=body, headers=headers))

    def _json(self, request: httpx.Request) -> Any:
        try:
            return orjson.loads(self._send(request).content)
        except orjson.JSONDecodeError:
            raise self._not_the_api() from None

    def _send(self, request: httpx.Request, stream: bool = False) -> httpx.Response:
        retries = 0
        while True:
            try:
                response = self._http.send(request, stream=stream)
                self._has_answered = True
                if response.is_success:
                    return response
                response.read()
            except httpx.TransportError as error:
                cause = str(error).rpartition("] ")[2].rstrip(".") or type(error).__name__
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    raise Unreachable(
                        f"The certificate of {self._name} is not trusted; check the URL, "
                        "or set SSL_CERT_FILE to the file of a private certificate authority."
                    ) from None
            else:
                if response.status_code not in PASSING_STATUSES:
                    raise self._refusal(response)
                cause = f"it answers {response.status_code}"
            waits = self._waits[: None if self._has_answered else RETRIES_BEFORE_FIRST_ANSWER]
            if retries >= len(waits):
                raise Unreachable(
                    f"Cannot use the server at {self._name} ({cause}); "
                    "check the URL, and that it is running."
                )
            time.sleep(waits[retries])
            retries += 1

    def _refusal(self, response: httpx.Response) -> UserError:
        if response.status_code == 401:
            if response.headers.get("content-type", "").startswith("text/html"):
                return self._not_the_api()  # A directory's page asks for a sign-in.
            return UserError(
                f"The server at {self._name} does not accept the token from {self._token_source}; "
                "it is mistyped, revoked or expired, or of the wrong kind."
            )
        try:
            answer = orjson.loads(response.content)
            message = answer["error"]["message"] if "error" in answer else answer["err_message"]
        except (ValueError, LookupError, TypeError):
            if response.status_code == 404 or response.is_redirect:
                return self._not_the_api()
            message = response.reason_phrase
        message = one_line(str(message)).rstrip(".")
        if response.status_code == 409:
            return Conflicting(message)
        return Refused(response.status_code, message)

    @abstractmethod
    def _not_the_api(self) -> UserError: ...


class CaptureApi(ServerApi):
    """Every write is idempotent, so every request may be retried."""

    prefix = PREFIX

    @cached_property
    def limits(self) -> CaptureLimits:
        return cast(CaptureLimits, self._call("GET", "/limits"))

    @cached_property
    def covered_repos(self) -> list[str]:
        """Those whose files the token's sessions may name. A server that cannot say takes none."""
        try:
            rights = self._json(self._http.build_request("GET", f"{self._name}/api/v1/me"))
        except Unreachable:
            raise
        except UserError as error:
            if isinstance(error, Refused) and error.status != 404:
                raise
            return []
        return list(rights["session_repos"])

    def put_session(self, repo: str, name: str, session: SessionPut) -> int:
        path = f"/repos/{_segment(repo)}/sessions/{_segment(name)}"
        return int(self._call("PUT", path, orjson.dumps(session))["capture_id"])

    def add_events(self, capture_id: int, batch_id: str, events: Sequence[bytes]) -> None:
        """Takes the events as JSON, since the caller had to encode them to learn their sizes."""
        batch = {"batch_id": batch_id, "events": [orjson.Fragment(event) for event in events]}
        self._call("POST", f"/sessions/{capture_id}/events:batch", orjson.dumps(batch))

    def add_file_ops(self, capture_id: int, batch: FileOpBatch) -> None:
        self._call("POST", f"/sessions/{capture_id}/file-ops:batch", orjson.dumps(batch))

    def add_file_op_batches(self, capture_id: int, batches: Sequence[FileOpBatch]) -> None:
        body = orjson.dumps({"batches": batches})
        self._call("POST", f"/sessions/{capture_id}/file-ops:batches", body)

    def add_blob(self, capture_id: int, content: bytes, digest: str) -> None:
        blobs = f"/sessions/{capture_id}/blobs"
        lease = self._call("POST", f"{blobs}/staging", content, "application/octet-stream")
        finalize: BlobFinalize = {"digest": digest}
        self._call("POST", f"{blobs}/{lease['lease_id']}/finalize", orjson.dumps(finalize))

    def add_checkpoint(self, capture_id: int, checkpoint: CheckpointInput) -> None:
        self._call("POST", f"/sessions/{capture_id}/checkpoints", orjson.dumps(checkpoint))

    def session(self, capture_id: int) -> Session:
        return cast(Session, self._call("GET", f"/sessions/{capture_id}"))

    def search_sessions(self, **filters: str | None) -> Iterator[SessionSummary]:
        return self._items("/sessions", {k: v for k, v in filters.items() if v is not None})

    def sub_agents(self, parent_ids: Sequence[int]) -> Iterator[SubAgent]:
        for start in range(0, len(parent_ids), PAGE_SIZE):
            parents = ",".join(map(str, parent_ids[start : start + PAGE_SIZE]))
            yield from self._items("/sub-agents", {"parents": parents})

    def erase(self, capture_id: int) -> SessionErased:
        return cast(SessionErased, self._call("POST", f"/sessions/{capture_id}/erase"))

    def repo_sessions(self, repo: str) -> Iterator[Session]:
        return self._items(f"/repos/{_segment(repo)}/sessions", {})

    def checkpoints(self, capture_id: int) -> Iterator[Checkpoint]:
        return self._items(f"/sessions/{capture_id}/checkpoints", {})

    def file_ops(self, capture_id: int) -> Iterator[FileOp]:
        return self._items(f"/sessions/{capture_id}/file-ops", {})

    def events(self, capture_id: int) -> Iterator[Event]:
        return self._items(f"/sessions/{capture_id}/events", {})

    def read_transcript(
        self, capture_id: int, checkpoint_id: str | None, consume: Callable[[bytes], object]
    ) -> None:
        """Feeds `consume` the transcript piece by piece, until it ends or `consume` gives False."""
        query = {"checkpoint_id": checkpoint_id} if checkpoint_id else {}
        self._download(f"/sessions/{capture_id}/transcript", query, consume)

    def read_blob(self, capture_id: int, digest: str, consume: Callable[[bytes], object]) -> None:
        self._download(f"/sessions/{capture_id}/blobs/{_segment(digest)}", {}, consume)

    def _download(
        self, path: str, query: dict[str, str], consume: Callable[[bytes], object]
    ) -> None:
        request = self._http.build_request("GET", path, params=query)
        with closing(self._send(request, stream=True)) as response:
            try:
                for piece in response.iter_bytes():
                    if consume(piece) is False:
                        return
            except httpx.TransportError:
                raise Unreachable(f"{self._name} broke off the transcript; try again.") from None

    def _not_the_api(self) -> UserError:
        return UserError(
            f"{self._name} does not serve the capture API; "
            "check the URL, and that the server has agent_capture.enabled = true."
        )


def _segment(value: str) -> str:
    return quote(value, safe="", errors="surrogateescape")

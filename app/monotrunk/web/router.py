"""The ASGI application: finds a request's handler, and sees to what every request needs."""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import orjson
from prometheus_client import Counter, Histogram
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.routing import compile_path
from starlette.types import Receive, Scope, Send

from monotrunk.errors import Unavailable
from monotrunk.web.budget import BodyBudget
from monotrunk.web.bundle import ContractError
from monotrunk.web.contract import Contract, Operation
from monotrunk.web.errors import ApiError
from monotrunk.web.request import ApiRequest, Principal
from monotrunk.web.responses import json_response, within_budget

T = TypeVar("T")

Handler = Callable[[ApiRequest], Awaitable[Response]]
Identifier = Callable[[ApiRequest], Awaitable[Principal]]
ErrorRenderer = Callable[[ApiError], Response]

log = logging.getLogger(__name__)

_REQUESTS = Counter("monotrunk_requests", "Requests answered", ["operation", "status"])
_LATENCY = Histogram("monotrunk_request_seconds", "Time to the end of the answer", ["operation"])
_REQUEST_ID = re.compile(r"[ -~]{1,128}")
_CLIENT_LEFT = 499


@cache
def _metrics_of(operation: str, status: int) -> tuple[Counter, Histogram]:
    return _REQUESTS.labels(operation, status), _LATENCY.labels(operation)


def as_json(handler: Callable[[T, ApiRequest], Awaitable[object]], feature: T) -> Handler:
    """For a handler that takes its feature first, and returns what is answered with 200."""

    async def answer(request: ApiRequest) -> Response:
        return json_response(await handler(feature, request))

    return answer


def plain_error(error: ApiError) -> Response:
    return Response(error.message, error.status, media_type="text/plain")


@dataclass(frozen=True)
class Route:
    name: str
    method: str
    template: str  # In Starlette's syntax, matched against the undecoded path.
    handler: Handler
    render_error: ErrorRenderer = plain_error
    operation: Operation | None = None


@dataclass(frozen=True)
class Api:
    """What a feature hands to the server."""

    handlers: Mapping[str, Handler]  # By operationId.
    render_error: ErrorRenderer = plain_error
    # What OpenAPI cannot describe, such as Git's endpoints. Tried after the contract's routes.
    other_routes: Sequence[Route] = ()
    # For a read that no route takes. Unlike a route, it turns no other method's 404 into 405.
    fallback: Route | None = None


class Router:
    def __init__(
        self,
        contract: Contract,
        apis: Sequence[Api],
        identify: Identifier,
        body_timeout: float,
        budget: BodyBudget | None = None,
    ) -> None:
        self.stopping = asyncio.Event()  # Ends the requests that only linger.
        self._identify = identify
        self._budget = budget or BodyBudget()
        self._body_timeout = body_timeout
        self._document = orjson.dumps(contract.document)
        by_template: dict[str, dict[str, Route]] = {}
        described = list(_contract_routes(contract, apis))
        for route in (
            Route("getOpenApi", "GET", "/api/openapi.json", self._serve_document),
            *(route for route in described if route.template.startswith("/")),
            *(route for api in apis for route in api.other_routes),
            # These start with any path, so they would shadow a directory that is named like them.
            *(route for route in described if not route.template.startswith("/")),
        ):
            by_template.setdefault(route.template, {})[route.method] = route
            if route.method == "GET":
                by_template[route.template]["HEAD"] = route
        self._fallback = next((api.fallback for api in apis if api.fallback), None)
        self._fixed = {path: routes for path, routes in by_template.items() if "{" not in path}
        self._patterns = [
            (compile_path(path)[0], routes) for path, routes in by_template.items() if "{" in path
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        request = ApiRequest(scope, receive, self._body_timeout, self._budget, self.stopping)
        request_id = request.header(b"x-request-id").decode("latin-1")
        if not _REQUEST_ID.fullmatch(request_id):
            request_id = secrets.token_hex(8)
        # `scope["path"]` is already decoded, which would turn `%2F` into a separator.
        path = scope["raw_path"].decode("latin-1")
        route = self._match(request, path)
        try:
            async with request.resources:
                response = await _answer(route, self._identify, request, request_id)
                response.raw_headers.append((b"x-request-id", request_id.encode()))
                await response(scope, receive, send)
            status = response.status_code
        except ClientDisconnect:
            status = _CLIENT_LEFT
        except Exception as error:
            # The answer has begun. Leaving it unfinished makes the server drop the connection.
            status = _failure(error, request_id).status
        seconds = time.perf_counter() - started
        count, latency = _metrics_of(route.name, status)
        count.inc()
        latency.observe(seconds)
        log.info(
            "request",
            extra={
                "request_id": request_id,
                "method": request.method,
                "path": path[:512],
                "status": status,
                **({} if request.owner is None else {"owner": request.owner}),
                "ms": round(seconds * 1000, 1),
            },
        )

    def _match(self, request: ApiRequest, path: str) -> Route:
        routes = self._fixed.get(path)
        if routes is None:
            for pattern, candidates in self._patterns:
                if match := pattern.match(path):
                    routes, request.raw_segments = candidates, match.groupdict()
                    break
            else:
                is_read = request.method in ("GET", "HEAD") and not path.startswith("/api/v1/")
                if is_read and self._fallback:
                    request.raw_segments = {"path": path}
                    return self._fallback
                return _unrouted(Response(status_code=404))
        if request.method not in routes:
            return _unrouted(Response(status_code=405, headers={"allow": ", ".join(routes)}))
        return routes[request.method]

    async def _serve_document(self, request: ApiRequest) -> Response:
        document = self._document
        if prefix := request.proxy_prefix:
            document = orjson.dumps(orjson.loads(document) | {"servers": [{"url": prefix}]})
        return Response(document, 200, {"vary": "x-forwarded-prefix"}, "application/json")


def _contract_routes(contract: Contract, apis: Sequence[Api]) -> Iterable[Route]:
    owners = {name: api for api in apis for name in api.handlers}
    if strays := owners.keys() - contract.all_operation_ids:
        raise ContractError(f"handlers without an operation: {sorted(strays)}")
    if missing := {operation.id for operation in contract.operations} - owners.keys():
        raise ContractError(f"operations without a handler: {sorted(missing)}")
    for each in contract.operations:
        api = owners[each.id]
        yield Route(
            each.id, each.method, each.template, api.handlers[each.id], api.render_error, each
        )


def _unrouted(response: Response) -> Route:
    async def answer(_: ApiRequest) -> Response:
        return response

    return Route("unrouted", "", "", answer)


async def _handle(route: Route, identify: Identifier, request: ApiRequest) -> Response:
    request.identify = identify
    request.principal = await identify(request)
    if request.principal.has_token:
        request.owner = request.principal.name
    response = await route.handler(request)
    is_secured = route.operation and route.operation.declares_security
    if is_secured and response.status_code < 300 and not request.was_asked_who:
        log.error("a secured operation never asked who is calling", extra={"operation": route.name})
        raise ApiError(500, "Internal server error")
    return response


async def _answer(
    route: Route, identify: Identifier, request: ApiRequest, request_id: str
) -> Response:
    if route.operation:
        request.operation = route.operation
    try:
        return within_budget(request, await _handle(route, identify, request))
    except ClientDisconnect:
        raise
    except ApiError as error:
        # Its frames hold the body, and this frame holds it: a cycle that would outlive the request.
        refusal = error.with_traceback(None)
    except Exception as error:
        refusal = _failure(error, request_id)
    finally:
        request.release_body()
    response = (request.render_error or route.render_error)(refusal)
    if response.status_code in (429, 503):
        response.headers["retry-after"] = "1"
    if response.status_code == 408:
        response.headers["connection"] = "close"
    return response


def _failure(error: Exception, request_id: str) -> ApiError:
    if isinstance(error, Unavailable):
        log.warning("request hit an outage", extra={"request_id": request_id, "cause": str(error)})
        return ApiError(503, "Service unavailable")
    log.error("request failed", exc_info=error, extra={"request_id": request_id})
    return ApiError(500, "Internal server error")

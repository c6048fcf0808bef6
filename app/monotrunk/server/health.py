"""The routes that a load balancer and a monitoring system call."""

import asyncio
import logging
import os
from collections.abc import Awaitable
from functools import partial

from prometheus_client import REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.responses import Response

from monotrunk.errors import Unavailable
from monotrunk.storage.resources import Resources
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import json_response
from monotrunk.web.router import Api
from monotrunk_models.server import Readiness

log = logging.getLogger(__name__)

METRICS_DIRECTORY_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_PROBE_SECONDS = 3


def build_api(resources: Resources) -> Api:
    return Api(
        {
            "getStatus": get_status,
            "getReadiness": partial(get_readiness, resources),
            "getMetrics": partial(get_metrics, _registry()),
        }
    )


async def get_status(_: ApiRequest) -> Response:
    return json_response("http ready")


async def get_readiness(resources: Resources, _: ApiRequest) -> Response:
    database, object_store = await asyncio.gather(
        _answers("database", resources.database.require_writable()),
        _answers("object_store", resources.objects.ping()),
    )
    body = Readiness(ready=database and object_store, database=database, object_store=object_store)
    if body["ready"]:
        return json_response(body)
    return json_response(body, 503, {"retry-after": "1"})


async def get_metrics(registry: CollectorRegistry, _: ApiRequest) -> Response:
    return Response(generate_latest(registry), media_type="text/plain; version=0.0.4")


async def _answers(name: str, probe: Awaitable[None]) -> bool:
    try:
        await asyncio.wait_for(probe, _PROBE_SECONDS)
    except (Unavailable, TimeoutError) as error:
        log.warning("not ready", extra={"store": name, "cause": str(error) or "no answer"})
        return False
    return True


def _registry() -> CollectorRegistry:
    """This process's instruments or, with several workers, the sum of them all."""
    if METRICS_DIRECTORY_VARIABLE not in os.environ:
        return REGISTRY
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return registry

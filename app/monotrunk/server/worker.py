"""One event loop that answers requests on a listening socket."""

import asyncio
import gc
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import cast

import uvicorn
import uvloop

from monotrunk.config import Config
from monotrunk.server.app import open_app
from monotrunk.server.connections import KEEP_ALIVE_SECONDS, Connections, affordable_connections
from monotrunk.server.listeners import Listeners
from monotrunk.server.logs import log_loop_error
from monotrunk.server.signals import on_stop_signal
from monotrunk.storage.chores import in_background

_ALLOCATIONS_PER_COLLECTION = 10_000
_THREAD_TURN_SECONDS = 0.00025


class Worker:
    def __init__(self, config: Config, listeners: Listeners) -> None:
        self._config = config
        self._listeners = listeners
        self._server: uvicorn.Server | None = None
        self._task: asyncio.Task[None] | None = None
        self._stopping = False

    def run(self, on_ready: Callable[[], object]) -> None:
        """Serves until a stop signal, then finishes the requests in flight."""
        with suppress(asyncio.CancelledError):
            uvloop.run(self._serve(on_ready))

    def _stop(self) -> None:
        if self._server is not None:
            self._server.should_exit = True
        elif self._task is not None and not (self._task.done() or self._stopping):
            self._task.get_loop().call_soon_threadsafe(self._task.cancel)
        self._stopping = True

    async def _serve(self, on_ready: Callable[[], object]) -> None:
        asyncio.get_running_loop().set_exception_handler(log_loop_error)
        self._task = asyncio.current_task()
        on_stop_signal(self._stop)
        settings = self._config.server
        connections = Connections(
            affordable_connections(settings.max_connections), settings.body_timeout_seconds
        )
        async with (
            open_app(self._config, self._listeners) as app,
            in_background("connections", connections.watch),
        ):
            options = uvicorn.Config(
                app,
                http=cast(type[asyncio.Protocol], connections.accept),
                interface="asgi3",
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=False,
                timeout_keep_alive=KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=settings.shutdown_timeout_seconds,
            )
            # What start-up made lives for good, so later collections need not look at it.
            gc.freeze()
            # Nearly all that a request makes is freed by its end, without the collector.
            gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
            # After each system call, even each entry of a listing, the event loop waits out a busy
            # thread's whole turn. Python's usual turn is 5 ms.
            sys.setswitchinterval(_THREAD_TURN_SECONDS)
            self._server = _Server(options, on_ready, app.stopping)
            await self._server.serve([self._listeners.http])
            # Requests that outlasted the timeout were cancelled; they still need their resources.
            if cancelled := set(self._server.server_state.tasks):
                await asyncio.wait(cancelled)


class _Server(uvicorn.Server):
    def __init__(
        self, options: uvicorn.Config, on_ready: Callable[[], object], stopping: asyncio.Event
    ) -> None:
        super().__init__(options)
        self._on_ready = on_ready
        self._stopping = stopping

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._stopping.set()
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # uvicorn's own handling raises the signal again at the end, and we want to exit with 0.
        yield

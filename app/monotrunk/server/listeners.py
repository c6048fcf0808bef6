"""The sockets that a node listens on. All its workers share them."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from monotrunk.errors import UserError

_BACKLOG = 2048


class Listeners(NamedTuple):
    http: socket.socket
    ssh: socket.socket | None

    @property
    def sockets(self) -> list[socket.socket]:
        return [each for each in self if each]

    @property
    def http_url(self) -> str:
        return f"http://{_address(self.http)}"

    @property
    def ssh_url(self) -> str | None:
        return f"ssh://git@{_address(self.ssh)}" if self.ssh else None


@contextmanager
def open_listeners(host: str, port: int, ssh_port: int | None) -> Iterator[Listeners]:
    with ExitStack() as stack:
        http, ssh = stack.enter_context(_listen(host, port, "--port")), None
        if ssh_port is not None:
            ssh = stack.enter_context(_listen(host, ssh_port, "--ssh-port"))
        yield Listeners(http, ssh)


def _listen(host: str, port: int, option: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = (error.strerror or "").partition(" (while")[0]
    except TypeError:  # What `bind` raises for a name that IDNA cannot encode.
        cause = "not a host name"
    raise UserError(
        f"Cannot listen on {host} port {port} ({cause}): choose another --host or {option}."
    )


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

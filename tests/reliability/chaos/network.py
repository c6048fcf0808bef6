"""Network namespaces for one run, so that the kernel itself can lose a node's packets.

The clients and the stores share one namespace. Each node has its own, with one link to the
clients and one to the stores. Nothing joins any of them to the machine's network.
"""

import ctypes
import os
import shutil
import subprocess
import uuid
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

_CLONE_NEWNET = 0x40000000
_NAMED = Path("/var/run/netns")
_NOBODY = "02:00:00:00:00:00"


class NoNamespaces(Exception):
    """The message says why this machine cannot make them."""


class Loopback:
    """Stands in for the namespaces in a run without partitions."""

    stores_host = "127.0.0.1"

    def place(self, node):
        pass


class Network:
    stores_host = "10.0.0.1"

    def __init__(self, cleanup):
        """Moves this thread in, and so every thread and process that it starts from now on."""
        self._cleanup = cleanup
        self._links = {}
        if os.geteuid() != 0 or not shutil.which("ip"):
            raise NoNamespaces("network namespaces need root and the program `ip`")
        try:
            self._home = self._new_namespace()
            self._join(self._new_namespace(), "trial", "10.0.1")
        except subprocess.CalledProcessError as refusal:
            raise NoNamespaces(f"`ip` failed: {refusal.stderr.strip()}") from None
        _ip(self._home, f"address add {self.stores_host}/32 dev lo")
        cleanup.enter_context(_inside(self._home))

    def place(self, node):
        """Gives a node that has not started yet a namespace and an address."""
        namespace, number = self._new_namespace(), len(self._links) + 1
        self._links[node] = links = {
            name: self._join(namespace, f"{name}{number}", f"10.{number}.{index}")
            for index, name in enumerate(["clients", "stores"])
        }
        _ip(namespace, f"route add {self.stores_host} via {links['stores'][0].address}")
        node.host = links["clients"][1].address
        node.command = ("ip", "netns", "exec", namespace, *node.command)

    @contextmanager
    def partitioned(self, node, links, directions):
        """Loses what goes "in" to the node or "out" of it, on its links to "clients" or "stores".

        Frames go to a hardware address that nobody has. Unlike a link that is down, that gives
        the sender no error.
        """
        with ExitStack() as heal:
            for home, away in (self._links[node][name] for name in links):
                ends = {"in": (home, away), "out": (away, home)}
                for sender, receiver in map(ends.get, directions):
                    entry = f"{receiver.address} dev {sender.device}"
                    _ip(sender.namespace, f"neighbour replace {entry} lladdr {_NOBODY}")
                    heal.callback(_ip, sender.namespace, f"neighbour delete {entry}")
            yield

    def _new_namespace(self):
        name = f"monotrunk-chaos-{uuid.uuid4().hex[:8]}"
        _run("ip", "netns", "add", name)
        self._cleanup.callback(_run, "ip", "netns", "delete", name)
        _ip(name, "link set lo up")
        return name

    def _join(self, namespace, device, subnet):
        """The two ends of a new link, the run's own first."""
        _ip(self._home, f"link add name {device} type veth peer name {device} netns {namespace}")
        ends = _End(self._home, device, f"{subnet}.1"), _End(namespace, device, f"{subnet}.2")
        for end in ends:
            _ip(end.namespace, f"address add {end.address}/24 dev {device}")
            _ip(end.namespace, f"link set {device} up")
        return ends


@dataclass
class _End:
    namespace: str
    device: str
    address: str


@contextmanager
def _inside(namespace):
    with Path("/proc/thread-self/ns/net").open() as former, (_NAMED / namespace).open() as wanted:
        _enter(wanted)
        try:
            yield
        finally:
            _enter(former)


def _enter(namespace_file):
    # `os.setns` needs Python 3.12.
    if ctypes.CDLL(None, use_errno=True).setns(namespace_file.fileno(), _CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "cannot enter a network namespace")


def _ip(namespace, command):
    _run("ip", "-netns", namespace, *command.split())


def _run(*command):
    subprocess.run(command, check=True, capture_output=True, text=True, timeout=60)

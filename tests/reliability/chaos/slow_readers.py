"""Downloads that are read slowly, and checked once they have been read whole."""

import hashlib
import http.client
import random
import socket
import threading
from contextlib import ExitStack, closing, contextmanager

from tests.capture.support import PREFIX, Producer, secret
from tests.support import PUSH_TOKEN

_PATH = "/third-party/large"
# More than every buffer between git and the reader holds, and over a minute's reading.
_CONTENT = random.Random(0).randbytes(4_000_000)
_SIP_BYTES, _SIP_SECONDS = 6000, 0.1


class Downloads:
    """A large file, as a Git blob, in a clone and as a captured blob."""

    def __init__(self, node, git):
        repo = git.init("large")
        self._commit = repo.commit({"large": _CONTENT})
        self._blob = repo("rev-parse", "HEAD:large")
        repo("push", node.git_url(_PATH), "main")
        session = Producer(node).new_session()
        self._captured = f"{PREFIX}/sessions/{session.id}/blobs/{session.upload(_CONTENT)}"

    @contextmanager
    def read_slowly(self, node, git_processes):
        """Keeps more downloads going than the node has Git processes, until the block ends."""
        kinds = [self._blob_download, self._clone]
        begins = [self._capture_download, *(kinds[n % 2] for n in range(git_processes + 1))]
        with ExitStack() as stack:
            readers = [stack.enter_context(closing(begin(node))) for begin in begins]
            yield
            assert all(reader.is_alive() for reader in readers), "a slow reader was cut off"
            for reader in readers:
                reader.finish()

    def _blob_download(self, node):
        path = f"/api/v1/file/blob/{self._blob}?path={_PATH}"
        return _Reader(node, path, PUSH_TOKEN, _is_the_file)

    def _capture_download(self, node):
        return _Reader(node, self._captured, secret("agent"), _is_the_file)

    def _clone(self, node):
        wanted = f"0032want {self._commit}\n00000009done\n".encode()
        return _Reader(node, f"{_PATH}/git-upload-pack", PUSH_TOKEN, _is_its_pack, wanted)


def _is_the_file(content):
    return content == _CONTENT


def _is_its_pack(content):
    pack = content.removeprefix(b"0008NAK\n")
    return len(pack) > len(_CONTENT) and hashlib.sha1(pack[:-20]).digest() == pack[-20:]


class _Reader(threading.Thread):
    def __init__(self, node, path, token, is_right, body=None):
        super().__init__()
        self._path, self._is_right = path, is_right
        self._received = bytearray()
        self._stopping = threading.Event()
        self._connection = http.client.HTTPConnection(node.host, node.port)
        self._connection.sock = _narrow_socket(node)
        headers = {"Authorization": f"Bearer {token}"}
        if body:
            headers["Content-Type"] = "application/x-git-upload-pack-request"
        self._connection.request("POST" if body else "GET", path, body, headers)
        self._response = self._connection.getresponse()
        assert self._response.status == 200, (path, self._response.status)
        self.start()

    def run(self):
        while not self._stopping.wait(_SIP_SECONDS) and (sip := self._response.read(_SIP_BYTES)):
            self._received += sip

    def finish(self):
        self._stop_sipping()
        assert self._is_right(bytes(self._received) + self._response.read()), self._path

    def close(self):
        self._stop_sipping()
        self._connection.close()

    def _stop_sipping(self):
        self._stopping.set()
        self.join()


def _narrow_socket(node):
    """Like a slow link's. With loopback's usual sizes, the kernel would take the whole answer."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16384)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)
    connection.settimeout(60)
    connection.connect((node.host, node.port))
    return connection

"""A TCP proxy on a loopback port, which can go silent as a network or a frozen peer does."""

import socket
import threading
from contextlib import suppress
from urllib.parse import unquote, urlsplit


class Proxy:
    """`upstream` is a host and port, or a Unix socket's path. Use it in `with`, or `close` it.

    `tamper(link, data, is_request)` sees each piece, and returns the bytes to pass on.
    """

    def __init__(self, upstream, host="127.0.0.1"):
        self.tamper = lambda link, data, is_request: data
        self.url = None  # Set by `to_database` and `to_http`.
        self._upstream = upstream
        self._links = set()
        self._flowing = threading.Event()
        self._flowing.set()
        self._listener = socket.create_server((host, 0), backlog=512)
        self.port = self._listener.getsockname()[1]
        _in_background(self._accept)

    @classmethod
    def to_database(cls, url, host="127.0.0.1"):
        parts = urlsplit(url)
        user = parts.netloc.rpartition("@")[0]
        proxy = cls(_database_address(url), host)
        proxy.url = parts._replace(netloc=f"{user}@{host}:{proxy.port}").geturl()
        return proxy

    @classmethod
    def to_http(cls, url, host="127.0.0.1"):
        parts = urlsplit(url)
        proxy = cls((parts.hostname, parts.port), host)
        proxy.url = f"http://{host}:{proxy.port}"
        return proxy

    def move_to_database(self, url):
        """For connections that are made from now on."""
        self._upstream = _database_address(url)

    def blackhole(self):
        """Still accepts connections, but passes on nothing, not even a close."""
        self._flowing.clear()

    def resume(self):
        """Delivers what was held back, and goes on."""
        self._flowing.set()

    def cut(self):
        """Closes every connection that is open now."""
        for link in list(self._links):
            link.cut()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()
        self.resume()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                _in_background(self._serve, self._listener.accept()[0])

    def _serve(self, client):
        family = socket.AF_UNIX if isinstance(self._upstream, str) else socket.AF_INET
        with suppress(OSError), client, socket.socket(family) as server:
            for end in (client, server):
                if end.family == socket.AF_INET:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._flowing.wait()
            server.connect(self._upstream)
            self._links.add(link := Link(client, server))
            replies = _in_background(self._pump, link, server, client)
            self._pump(link, client, server)
            replies.join()
            self._links.remove(link)

    def _pump(self, link, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                self._flowing.wait()
                link.flowing.wait()
                target.sendall(self.tamper(link, data, source is link.client))
        self._flowing.wait()
        link.flowing.wait()
        link.cut()


class Link:
    """One connection. Clearing `flowing` silences it alone, from the next piece on."""

    def __init__(self, client, server):
        self.client = client
        self.server = server
        self.flowing = threading.Event()
        self.flowing.set()

    def cut(self):
        for end in (self.client, self.server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        self.flowing.set()


def _database_address(url):
    host, _, port = unquote(urlsplit(url).netloc.rpartition("@")[2]).rpartition(":")
    return f"{host}/.s.PGSQL.{port}" if host.startswith("/") else (host, int(port))


def _in_background(function, *arguments):
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread

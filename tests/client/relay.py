"""An HTTP relay in front of the real server, which counts requests and stages faults."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

PASSED_ON = ("authorization", "content-type", "content-encoding", "git-protocol")
PASSED_BACK = {"content-type", "www-authenticate"}


class Relay(ThreadingHTTPServer):
    """`fault(path)` may return a status, or "lose request" or "lose reply" for `on_loss`."""

    def __init__(self, upstream, prefix):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.upstream = upstream
        self.prefix = prefix
        self.bytes_received = 0
        self.fault = lambda path: None
        self.on_loss = lambda: None


class Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.bytes_received += len(body)
        fault = self.server.fault(self.path)
        reply = httpx.Response(404 if fault == "404" else 503)
        if fault in (None, "lose reply"):
            headers = {name: self.headers[name] for name in PASSED_ON if name in self.headers}
            path = self.path.removeprefix(self.server.prefix)
            reply = self.server.upstream.request(self.command, path, content=body, headers=headers)
        if fault in ("lose request", "lose reply"):
            self.server.on_loss()
            return
        self.send_response(reply.status_code)
        self.send_header("Content-Length", str(len(reply.content)))
        for name in PASSED_BACK & set(reply.headers):
            self.send_header(name, reply.headers[name])
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(reply.content)

    do_GET = do_PUT = do_POST = do_DELETE = relay

    def log_message(self, *_):
        pass


@contextmanager
def relay_to(server, prefix=""):
    with Relay(server.client(), prefix) as relay:
        thread = threading.Thread(target=relay.serve_forever, args=[0.01])
        thread.start()
        try:
            yield relay
        finally:
            relay.shutdown()
            thread.join()

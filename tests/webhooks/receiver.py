"""A webhook receiver on loopback."""

import json
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Delivery:
    path: str
    headers: Message
    body: bytes

    @property
    def envelope(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """Holds its port from the start, but refuses connections until `start`."""

    def __init__(self, host="127.0.0.1"):
        super().__init__((host, 0), _Handler, bind_and_activate=False)
        self.server_bind()
        self.url = f"http://{host}:{self.server_port}"
        self.deliveries = []
        # From a delivery to the status to answer it with. It may block.
        self.decide = lambda delivery: 204
        self._thread = threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True)

    def start(self):
        self.server_activate()
        self._thread.start()
        return self

    def close(self):
        if self._thread.is_alive():
            self.shutdown()
        self.server_close()

    def received(self, path, session):
        return [
            delivery
            for delivery in self.deliveries
            if delivery.path == path and delivery.envelope["data"]["capture_id"] == str(session.id)
        ]

    def handle_error(self, request, client_address):
        """A sender that gave up waiting is no news."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers["content-length"])
        if len(body := self.rfile.read(length)) < length:
            return  # The sender died, or lost its network, after the headers.
        delivery = Delivery(self.path, self.headers, body)
        self.server.deliveries.append(delivery)
        self.send_response(self.server.decide(delivery))
        self.send_header("location", "/redirected")
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass

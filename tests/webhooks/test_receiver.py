"""The chaos run kills senders at any moment, and counts what the receiver kept."""

import socket
from contextlib import closing

from tests.webhooks.receiver import Receiver


def test_a_request_that_was_cut_off_is_no_delivery():
    with closing(Receiver().start()) as receiver:
        for body in (b"", b"{", b"{}"):
            with socket.create_connection(receiver.server_address, timeout=30) as sender:
                sender.sendall(b"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n" + body)
                sender.shutdown(socket.SHUT_WR)
                sender.recv(1)
        assert [each.body for each in receiver.deliveries] == [b"{}"]

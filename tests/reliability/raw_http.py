"""Requests that no well-behaved client would send."""

import socket

RECEIVE_PACK = "application/x-git-receive-pack-request"


def begin_post(server, path, token, start, length, content_type):
    """A socket on which a body of `length` bytes was promised, and only `start` was sent."""
    connection = socket.create_connection((server.host, server.port), 60)
    head = (
        f"POST {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {token}\r\n"
        f"Content-Type: {content_type}\r\nContent-Length: {length}\r\n\r\n"
    )
    connection.sendall(head.encode() + start)
    return connection


def status_of(connection):
    with connection.makefile("rb") as answer:
        return int(answer.readline().split()[1])


def push_request(old, new, pack):
    command = f"{old} {new} refs/heads/main\0report-status\n".encode()
    return b"%04x%b0000%b" % (len(command) + 4, command, pack)

"""uvicorn's HTTP/1.1, with bounds on what it parses, and without its loss of upgrade bodies."""

import asyncio
from http import HTTPStatus

import httptools
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

MAX_HEAD_BYTES = 64 * 1024
_MAX_FIELDS = 128
_UNREAD_BODY_BYTES = 16 * 1024
_BLANK_LINE = b"\r\n\r\n"
# A body may be all blank lines, and is not worth a call to the parser for each.
_LEAST_BODY_STEP = 512


class _Flow(FlowControl):
    """uvicorn resumes reading whenever a handler asks for its body, whatever else is waiting."""

    unparsed = b""

    def resume_reading(self) -> None:
        if not self.unparsed:
            super().resume_reading()


class BoundedHttp(HttpToolsProtocol):
    flow: _Flow
    is_in_body = False
    is_refused = False
    # Bytes since the last that belonged to a body: a head, or chunk extensions and trailers.
    framing_bytes = 0
    heads_read = 0
    _fields = 0
    _body_left = 0  # Of a body whose length was declared.
    _unanswered: tuple[RequestResponseCycle, ...] = ()  # Those before `cycle`.

    @property
    def is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        for cycle in self._unanswered:  # uvicorn tells only the last.
            cycle.disconnected = True
            cycle.message_event.set()
        self._unset_keepalive_if_required()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Parses a head at a time, so that pipelined requests wait as bytes, or in the socket."""
        self._unset_keepalive_if_required()
        data, self.flow.unparsed = self.flow.unparsed + data, b""
        start = 0
        while start < len(data) and not (self.is_refused or self.transport.is_closing()):
            if self.pipeline or (not self.is_in_body and self.is_answering):
                self.flow.unparsed = data[start:]
                self.flow.pause_reading()
                return
            if self._body_left:  # No head can start in it, so it need not be searched for one.
                start += self._parse(data[start : start + self._body_left])
                continue
            end = start + MAX_HEAD_BYTES - self.framing_bytes
            blank = data.find(_BLANK_LINE, start + _LEAST_BODY_STEP * self.is_in_body, end)
            start += self._parse(data[start : end if blank < 0 else blank + len(_BLANK_LINE)])

    def refuse(self, status: int, reason: str) -> None:
        """Ends the connection, with an answer unless this request or an earlier one has its own."""
        self.is_refused = True
        if self._unanswered or (self.is_in_body and self.cycle.response_started):
            self.transport.close()
            return
        retry = "retry-after: 1\r\n" if status == 503 else ""
        self.transport.write(
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nconnection: close\r\n{retry}"
            f"content-type: text/plain; charset=utf-8\r\ncontent-length: {len(reason)}\r\n"
            f"\r\n{reason}".encode()
        )
        if self.is_answering:
            self.cycle.disconnected = True
            self.cycle.message_event.set()
        # Closing with input unread would reset the connection, and the answer could be lost.
        self.transport.write_eof()
        self.flow.resume_reading()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._fields = 0

    def on_header(self, name: bytes, value: bytes) -> None:
        self._fields += 1
        if self._fields > _MAX_FIELDS:
            raise OverflowError  # Stops the parser.
        if not self.is_in_body:  # A trailer must not pass for a header.
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        if self.is_answering:
            self._unanswered += (self.cycle,)
        super().on_headers_complete()
        self.is_in_body, self.framing_bytes = True, 0
        self.heads_read += 1
        # The parser has refused any that is not one number, or that comes with chunks.
        self._body_left = int(
            dict(self.headers).get(b"content-length", b"").strip().lstrip(b"0") or 0
        )

    def on_body(self, body: bytes) -> None:
        self.framing_bytes, self._body_left = 0, max(self._body_left - len(body), 0)
        super().on_body(body)
        if self.is_answering and len(self.cycle.body) > _UNREAD_BODY_BYTES:
            self.flow.pause_reading()

    def on_message_complete(self) -> None:
        if self.is_in_body:
            self.is_in_body, self.framing_bytes = False, 0
            super().on_message_complete()

    def on_response_complete(self) -> None:
        self._unanswered = self._unanswered[1:]
        unparsed, self.flow.unparsed = self.flow.unparsed, b""
        super().on_response_complete()
        if unparsed:
            self.data_received(unparsed)

    def _parse(self, data: bytes) -> int:
        """How many bytes were used."""
        self.framing_bytes += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            self._decline_upgrade()
            return int(upgrade.args[0])
        except httptools.HttpParserError:
            if self._fields > _MAX_FIELDS:
                self.refuse(431, f"the request has more than {_MAX_FIELDS} headers")
            else:
                self.refuse(400, "Invalid HTTP request received.")
        else:
            if self.framing_bytes >= MAX_HEAD_BYTES:
                self.refuse(431, f"the request line and headers exceed {MAX_HEAD_BYTES} bytes")
        return len(data)

    def _decline_upgrade(self) -> None:
        """The parser skips the body of a request for any other protocol, so it is asked anew."""
        method, version = self.parser.get_method(), self.parser.get_http_version()
        if method == b"CONNECT":
            self.refuse(400, "this server is not a proxy")
            return
        lines = [b"%b %b HTTP/%b" % (method, self.url, version.encode())]
        lines += (b"%b:%b" % field for field in self.headers if field[0] != b"upgrade")
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn does.
        self._parse(b"\r\n".join(lines) + _BLANK_LINE)

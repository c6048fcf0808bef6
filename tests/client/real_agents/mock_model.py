"""A model that asks for one new file and then says it is done, in two providers' protocols."""

import json
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CONTENT = "RATE = 21\n"
REPLY = "The rate is in place."


def anthropic_messages(request, file):
    can_write = any(tool.get("name") == "Write" for tool in request.get("tools", []))
    if can_write and '"tool_result"' not in json.dumps(request["messages"]):
        block = {"type": "tool_use", "id": "toolu_1", "name": "Write", "input": {}}
        arguments = json.dumps({"file_path": str(file), "content": CONTENT})
        delta, reason = {"type": "input_json_delta", "partial_json": arguments}, "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta, reason = {"type": "text_delta", "text": REPLY}, "end_turn"
    usage = {"input_tokens": 1000, "output_tokens": 10}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    message |= {"model": request["model"], "content": [], "stop_reason": None, "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def openai_responses(request, file):
    if any(item.get("type", "").endswith("call_output") for item in request["input"]):
        item = {"type": "message", "role": "assistant", "id": "msg_1"}
        item["content"] = [{"type": "output_text", "text": REPLY}]
    else:
        item = {"type": "custom_tool_call", "call_id": "call_1", "name": "apply_patch"}
        item["input"] = f"*** Begin Patch\n*** Add File: {file.name}\n+{CONTENT}*** End Patch\n"
    response = {"id": f"resp_{uuid.uuid4().hex}"}
    usage = {"input_tokens": 1000, "output_tokens": 10, "total_tokens": 1010}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


PROTOCOLS = {"/v1/messages": anthropic_messages, "/v1/responses": openai_responses}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not (protocol := PROTOCOLS.get(self.path.partition("?")[0])):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in protocol(json.loads(body), self.server.file):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_model(file):
    """Gives its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.file = file
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()

"""An installation with some of everything in it."""

import random
from dataclasses import dataclass

from tests.capture.support import Producer, event, file_op, ok
from tests.support import PUSH_TOKEN

# Too large for a row of the pack log, so it goes to the object store.
NOISE = random.Random(0).randbytes(400_000)
TRANSCRIPT = b'{"prompt": "hello"}\n'
PAYLOAD = {"text": "tab\t, backslash\\, NUL\0, newline\n, \\.\n, é"}
PATHS = ["/", "/project/app", "/third-party/lib"]


@dataclass
class Contents:
    capture_id: int
    digest: str


def create_file(server, parent, name):
    body = {"is_directory": False, "path": parent, "name": name, "content": name}
    return ok(server.client(PUSH_TOKEN).post("/api/v1/create-entry", json=body))["data"]


def fill(server, git):
    repository = git.init("origin")
    repository.commit({"noise": NOISE})
    for path in PATHS[1:]:
        repository("push", server.git_url(path), "main")
    create_file(server, "/project/app", "small")
    tag = {"name": "v1", "path_context": "/project/app", "message": "First"}
    ok(server.client(PUSH_TOKEN).post("/api/v1/tags", json=tag))

    session = Producer(server).new_session()
    digest = session.upload(TRANSCRIPT)
    ok(session.events(event("0:0", PAYLOAD), batch_id="b"))
    ok(session.file_ops(file_op(digest=digest)))
    ok(session.checkpoint("first", transcript_digest=digest))
    ok(session.checkpoint("second", transcript_digest=digest, appends_to="first"))
    return Contents(session.id, digest)


def advertised(server, git):
    return {path: git("ls-remote", server.git_url(path)) for path in PATHS}

"""Inputs on which fuzzing found the schemas and the server at odds. Both must refuse each."""

import pytest

from monotrunk.web.bundle import operations, resolve
from tests.support import INGEST_TOKEN, PUSH_TOKEN
from tests.support.contract import validator_for

FILE = {"is_directory": False, "name": "a", "content": ""}
SAVE = {"content": "", "commit_message": "Save"}
FILE_OP = {"source_event_uid": "1:0", "op": "read", "path": "a"}
PAGE = {"pagination": {"page": 1, "per_page": 1}}

BODIES = [
    ("createEntry", FILE | {"path": "/project/" + "a" * 256}),
    ("createEntry", FILE | {"path": "/project" + "/a" * 128}),
    ("saveFile", SAVE | {"path": "a" * 256}),
    ("provisionPath", {"path": "/project/" + "a" * 256}),
    ("createTag", {"name": "v1", "tagger_name": "\0"}),
    ("createTag", {"name": "v1", "tagger_email": "\0"}),
    ("createTag", {"name": "v1", "target_commit": "\0"}),
    ("listChangeLists", PAGE | {"additional": {"status": "all", "asc": True, "author": "\0"}}),
    ("addCheckpoint", {"checkpoint_id": "a"}),
    ("addCheckpoint", {"checkpoint_id": "a", "transcript_digest": " ", "redacted_digest": "\x1c"}),
    ("addCheckpoint", {"checkpoint_id": "a", "redacted_digest": "b", "appends_to": "c"}),
    *(
        ("addFileOps", {"batch_id": "a", "ops": [FILE_OP | {"repo": repo}]})
        for repo in ("a\x9cb", "a\\b", "C:a", "a/../b", "./", " ")
    ),
]
QUERIES = [
    ("getTree", "path", "\0"),
    ("getTree", "path", "a" * 2049),
    ("getBlob", "refs", "\0"),
    ("getRawTree", "oid", "\0"),
]


@pytest.fixture(scope="module")
def servers(make_server):
    trunk = make_server()
    address = "/api/v1/agent-capture/repos/app/sessions/one"
    trunk.client(INGEST_TOKEN).put(address, json={"session_kind": "external_capture"})
    return [trunk, make_server(form="review")]


def locate(servers, name):
    """A client and the document of a server that mounts the operation, and the operation."""
    return next(
        (server.client(token), server.document, path.format(capture_id=1), operation)
        for server in servers
        for path, _, operation in operations(server.document)
        for token in [INGEST_TOKEN if "agent-capture" in path else PUSH_TOKEN]
        if operation["operationId"] == name
    )


@pytest.mark.parametrize(("name", "body"), BODIES)
def test_a_body_is_refused_by_both(servers, name, body):
    client, document, path, operation = locate(servers, name)
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    assert not validator_for(document, schema).is_valid(body)
    assert client.post(path, json=body).status_code == 400


@pytest.mark.parametrize(("name", "key", "value"), QUERIES, ids=range(len(QUERIES)))
def test_a_query_is_refused_by_both(servers, name, key, value):
    client, document, path, operation = locate(servers, name)
    parameters = [resolve(document, each) for each in operation["parameters"]]
    (schema,) = [each["schema"] for each in parameters if each["name"] == key]
    assert not validator_for(document, schema).is_valid(value)
    assert client.get(path, params={key: value}).status_code == 400


def test_deleting_the_tag_list_has_a_declared_status(servers):
    assert servers[0].client(PUSH_TOKEN).delete("/api/v1/tags/list").status_code == 405

"""A client that a third-party generator makes from the served document does both main jobs."""

import importlib
import io
import subprocess
import sys

import pytest

from tests.support import INGEST_TOKEN, PUSH_TOKEN


@pytest.fixture(scope="module")
def server(make_server):
    return make_server()


@pytest.fixture(scope="module")
def generated(server, tmp_path_factory):
    """Imports a module of the generated package."""
    directory = tmp_path_factory.mktemp("generated")
    (directory / "settings.yaml").write_text("post_hooks: []\n")
    options = ["--meta=none", "--output-path=third_party", "--config=settings.yaml"]
    finished = subprocess.run(
        [
            *(sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"),
            *(f"--url={server.url}/api/openapi.json", *options),
        ],
        cwd=directory,
        env=server.environment,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(directory)
        yield lambda name: importlib.import_module(f"third_party.{name}")


def connect(generated, server, token):
    client_class = generated("client").AuthenticatedClient
    return client_class(server.url, token, httpx_args={"trust_env": False})


def test_it_uploads_a_transcript(generated, server):
    models, transcript = generated("models"), b'{"role": "user"}\n\xff'
    with connect(generated, server, INGEST_TOKEN) as client:

        def call(name, *arguments, **options):
            return generated(f"api.agent_capture.{name}").sync(*arguments, client=client, **options)

        kind = models.SessionPut(models.SessionKind.EXTERNAL_CAPTURE)
        session = call("put_session", "/project/app", "one", body=kind).capture_id
        events = models.EventBatch("events", [models.EventInput("0:0", "message", {"text": "hi"})])
        assert call("add_events", session, body=events).accepted
        staged = call("stage_blob", session, body=generated("types").File(io.BytesIO(transcript)))
        blob = call("finalize_blob", session, staged.lease_id, body=models.BlobFinalize())
        checkpoint = models.CheckpointInput("first", transcript_digest=blob.digest)
        assert call("add_checkpoint", session, body=checkpoint).accepted

        assert call("get_session", session).repo_id == "/project/app"
        assert call("list_events", session).items[0].payload == {"text": "hi"}
        assert call("get_transcript", session).payload.read() == transcript


def test_it_creates_a_file(generated, server):
    entry = generated("models").CreateEntryRequest(False, "a.txt", "/project", content="Hello")
    with connect(generated, server, PUSH_TOKEN) as client:
        created = generated("api.entries.create_entry").sync(client=client, body=entry)
        read = generated("api.reads.get_blob").sync(client=client, path=created.data.path)
    assert (created.data.path, read.data) == ("/project/a.txt", "Hello")

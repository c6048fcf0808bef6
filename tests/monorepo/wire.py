"""Git's wire protocol by hand, for requests that the Git client would not send or not pause."""

from io import BytesIO
from urllib.parse import quote

from dulwich.protocol import Protocol, pkt_line

NO_ID = "0" * 40
MAIN = "refs/heads/main"


def advertised_refs(response):
    assert response.status_code == 200, response.text
    stream = Protocol(BytesIO(response.content).read, None)
    (service,) = stream.read_pkt_seq()
    assert service.startswith(b"# service=")
    lines = [line.partition(b"\0")[0].decode().split() for line in stream.read_pkt_seq()]
    return {name: oid for oid, name in lines if oid != NO_ID}


def fetch_answer(response):
    """A v2 fetch's status, lines and pack, whose cutting into packets depends on timing."""
    if not response.is_success:
        return response.status_code, [response.content], b""
    stream, lines, pack = BytesIO(response.content), [], b""
    while length := stream.read(4):
        packet = stream.read(max(int(length, 16) - 4, 0))
        if packet.startswith(b"\1"):
            pack += packet[1:]
        else:
            lines.append(length + packet)
    return response.status_code, lines, pack


def pack_of(repository, *revisions):
    listed = "".join(f"{revision}\n" for revision in revisions).encode()
    finished = repository.run("pack-objects", "--revs", "--stdout", input=listed, text=False)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def push_body(updates, pack, capabilities="report-status"):
    """`updates` are (old id, new id, ref)."""
    lines = [" ".join(update) for update in updates]
    lines[0] += f"\0{capabilities}"
    return b"".join(pkt_line(line.encode()) for line in lines) + b"0000" + pack


def post_service(api, path, service, content, **headers):
    headers["content-type"] = f"application/x-{service}-request"
    return api.http.post(f"{quote(path.rstrip('/'))}/{service}", content=content, headers=headers)


def push_report(response):
    """Each ref's outcome: "ok", or the text of its refusal."""
    assert response.status_code == 200, response.text
    unpack, *lines = Protocol(BytesIO(response.content).read, None).read_pkt_seq()
    assert unpack.startswith(b"unpack ")
    outcomes = [line.decode().rstrip("\n").split(" ", 2) for line in lines]
    return {ref: text[0] if status == "ng" else status for status, ref, *text in outcomes}


def raw_push(api, path, updates, pack, **options):
    body = push_body(updates, pack, **options)
    return push_report(post_service(api, path, "git-receive-pack", body))

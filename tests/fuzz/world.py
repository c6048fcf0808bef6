"""Gives the fuzzer something to find: a server with data, and dictionaries of what is in it.

Random paths and ids name nothing, so without this most requests would end at a 404.
"""

import json

from monotrunk.web import bundle
from tests.support import INGEST_TOKEN, PUSH_TOKEN, Git
from tests.support.lfs import LfsApi, oid_of
from tests.support.ssh import new_public_key
from tests.support.tokens import admin_token, issue, issue_token

FILES = {"README.md": "# App\n", "src/main.py": "print(1)\n", "src/lib/util.py": "", "doc/a": "a"}
REPOSITORIES = ["/third-party/zlib", "/third-party/vendor/app", "/project/app"]
DIRECTORIES = ["/", "/project", "/doc", "/third-party", "/project/hello", *REPOSITORIES[1:]]
DIRECTORIES += ["/project/app/src", "/project/app/src/lib", "/third-party/vendor/app/src"]
CHANGED_IN = ["/doc", "/project/hello", "/project/pay", "/third-party/zlib"]
CHANGE_LISTS = 8
ON_AN_OPEN_CHANGE_LIST = [
    "getChangeList",
    "listChangedFiles",
    "getChangeListDiffs",
    "mergeChangeList",
    "closeChangeList",
    "addComment",
    "listComments",
    "approveChangeList",
]
# The owner that the contract's example asks a token for, so that a holder may grant it.
OWNER = "review-bot"
# The contract's examples lie within these. The dictionaries also hold paths that do not.
CONFINED_TO = ["/doc", "/project", "/release", "/third-party/zlib"]


def issue_tokens(server, is_confined):
    """The environment that schemathesis.toml takes its secrets from, and `hooks.OWN_TOKENS`."""
    rights = {"write": CONFINED_TO} if is_confined else {"admin": True}
    issued = issue_token(server, owner=OWNER, **rights)
    admin = server.client(admin_token(server)).get("/api/v1/me").json()
    own = {"ids": [issued["id"], admin["id"]], "owners": [OWNER, admin["owner"]]}
    return {
        "PUSH_TOKEN": issued["token"] if is_confined else PUSH_TOKEN,
        "INGEST_TOKEN": issued["token"] if is_confined else INGEST_TOKEN,
        "ISSUED_TOKEN": issued["token"],
        "ADMIN_TOKEN": admin_token(server),
        "OWN_TOKENS": json.dumps(own),
    }


def populate(server, tokens):
    """Returns what points at the stored data: schemathesis settings, and `hooks.REAL_IDS`."""
    client = server.client(PUSH_TOKEN, "/api/v1")
    repository = Git(server.directory).init("seed")
    commit, is_protected = repository.commit(FILES), "/api/v1/cl" in server.document["paths"]
    for path in REPOSITORIES:
        if is_protected and path == "/project/app":
            repository("push", "-o", "review", server.git_url(path), "main:refs/heads/start")
        else:
            repository("push", server.git_url(path), "main")

    words = {
        "directories": DIRECTORIES,
        "files": [f"{path}/{name}" for path in REPOSITORIES[1:] for name in FILES],
        "names": ["README.md", "src", "lib", "main.py", "doc", ".gitkeep", "new", "v1.0.0"],
        "revisions": ["", "main", "HEAD", commit],
        "commits": [commit],
        "repositories": REPOSITORIES,
        "phrases": ["print", "App", "a", "Placeholder", r"p\w+"],
        "globs": ["*.py", "src/**", "/README.md"],
        "changed": [
            f"{path}/{name}" for path in CHANGED_IN for name in ("README.md", "new", "a/b")
        ],
        "base64": ["", "AAE="],
    }
    operations = {
        "getBlob": {"query.path": "files"},
        "getRawFile": {"query.path": "files", "query.rev": "revisions"},
        "getArchive": {"query.rev": "revisions"},
        "searchCode": {"query.q": "phrases", "query.glob": "globs", "query.rev": "revisions"},
        "getBlame": {"query.path": "files"},
        "getBlameWithSources": {"query.path": "files"},
        "saveFile": {"body.path": "files"},
        "createCommit": {
            **dict.fromkeys(["body.changes[*].path", "body.changes[*].to"], "changed"),
            "body.changes[*].content_base64": "base64",
        },
        "removeImportRepo": {"body.path": "repositories"},
    }
    everywhere = {
        **dict.fromkeys(["query.path", "body.path", "body.path_context"], "directories"),
        **dict.fromkeys(["body.from_path", "body.to_path"], "directories"),
        **dict.fromkeys(["path.name", "body.name", "body.from_name", "body.to_name"], "names"),
        **dict.fromkeys(["query.refs", "body.target"], "revisions"),
        **dict.fromkeys(["query.commit", "body.commit"], "commits"),
        **dict.fromkeys(["query.rev", "query.base", "query.head"], "revisions"),
    }
    lfs = LfsApi(server, "/project")
    lfs.put(b"hello")  # The object and the first lock are those of the contract's examples.
    lfs.post("/locks", path="first")
    words |= {"addresses": ["project.git", "doc", ".git"], "oids": [oid_of(b"hello")]}
    everywhere["path.repository"] = "addresses"
    operations["lfsDownload"] = {"path.oid": "oids"}
    operations["lfsLock"] = {"body.path": "names"}
    issue(server, owner="retired-bot")  # Whom the contract's example offboards.
    holder, spare = server.client(tokens["ISSUED_TOKEN"], "/api/v1"), {"owner": OWNER, "read": []}
    real_ids = {"revokeToken": {"id": _send(holder, "POST", "/tokens", json=spare)["id"]}}
    real_ids["postStatus"] = {"path": "/project/app", "commit": commit}
    own = {"id": _send(holder, "GET", "/me")["id"]}
    key = _send(holder, "POST", f"/tokens/{own['id']}/keys", json={"key": new_public_key()})
    real_ids |= {"addSshKey": own, "listSshKeys": own, "removeSshKey": own | {"key_id": key["id"]}}
    words["owners"] = [OWNER, "tester", "agent"]
    everywhere |= dict.fromkeys(["body.owner", "query.owner"], "owners")
    everywhere |= dict.fromkeys(["body.read[*]", "body.write[*]"], "directories")
    if "/api/v1/cl/list" in server.document["paths"]:
        colleague = server.client(issue(server, owner="colleague", write=["/"]), "/api/v1")
        words |= _open_change_lists(client, colleague, is_protected)
        everywhere["path.link"] = "open"
        operations["reopenChangeList"] = {"path.link": "closed"}
        real_ids["reopenChangeList"] = {"link": words["closed"][0]}
        for name, link in zip(ON_AN_OPEN_CHANGE_LIST, words["open"], strict=False):
            real_ids[name] = {"link": link}
        approved = real_ids["approveChangeList"]
        approved["head"] = _send(client, "GET", f"/cl/{approved['link']}/detail")["data"]["head"]
    if is_protected:
        real_ids["openChangeList"] = _write_on_branch(colleague, "spare")
        words["branches"] = ["start", "spare", "0", "new"]
        everywhere["body.branch"] = "branches"
    if "/api/v1/agent-capture/discovery" in server.document["paths"]:
        words |= _capture_a_session(server.client(tokens["INGEST_TOKEN"], "/api/v1/agent-capture"))
        everywhere |= dict.fromkeys(["body.transcript_digest", "body.ops[*].digest"], "digests")
        everywhere["body.ops[*].source_event_uid"] = "events"
        operations["finalizeBlob"] = {"path.lease_id": "leases", "path.capture_id": "sessions"}
        real_ids["finalizeBlob"] = {"lease_id": words["leases"][0]}
        kind, address = {"session_kind": "external_capture"}, "/repos/project/sessions/to-erase"
        real_ids["eraseSession"] = _send(holder, "PUT", f"/agent-capture{address}", json=kind)
    mounted = {each["operationId"] for *_, each in bundle.operations(server.document)}
    settings = {
        "dictionaries": {name: {"values": values} for name, values in words.items()},
        "parameters": _bindings(everywhere),
        "operations": [
            {"include-operation-id": name, "parameters": _bindings(bound)}
            for name, bound in operations.items()
            if name in mounted
        ],
    }
    return settings, real_ids


def _bindings(dictionaries):
    return {place: {"dictionary": name, "probability": 0.7} for place, name in dictionaries.items()}


def _send(client, method, path, **options):
    return client.request(method, path, **options).raise_for_status().json()


def _open_change_lists(client, colleague, is_protected):
    # The push to /project/app became a change list too.
    page = {"pagination": {"page": 1, "per_page": 9}, "additional": {"status": "all", "asc": True}}
    (pushed,) = _send(client, "POST", "/cl/list", json=page)["data"]["items"]
    route = f"/cl/{pushed['link']}"
    head = _send(client, "GET", f"{route}/detail")["data"]["head"]
    _send(colleague, "POST", f"{route}/approve", json={"head": head})
    if is_protected:
        status = {"path": pushed["path"], "commit": head, "context": "tests", "state": "success"}
        _send(colleague, "POST", "/statuses", json=status)
    _send(client, "POST", f"{route}/merge")
    links = [_propose(colleague, str(each), is_protected) for each in range(2 * CHANGE_LISTS)]
    for link in links[CHANGE_LISTS:]:
        _send(client, "POST", f"/cl/{link}/close")
    return {"open": links[:CHANGE_LISTS], "closed": links[CHANGE_LISTS:]}


def _propose(client, name, is_protected):
    if is_protected:
        asked = _write_on_branch(client, name) | {"title": name}
        return _send(client, "POST", "/cl", json=asked)["link"]
    entry = {"is_directory": True, "path": "/doc", "name": name, "mode": "force_create"}
    return _send(client, "POST", "/create-entry", json=entry)["data"]["cl_link"]


def _write_on_branch(client, name):
    branch = {"path": "/doc", "branch": name}
    changes = [{"op": "write", "path": f"/doc/on-{name}", "content": ""}]
    _send(client, "POST", "/commit", json=branch | {"message": name, "changes": changes})
    return branch


def _capture_a_session(client):
    """The first session and the empty blob are those that the contract's examples name."""
    kind = {"session_kind": "external_capture"}
    capture_id = _send(client, "PUT", "/repos/project/sessions/one", json=kind)["capture_id"]
    session = f"/sessions/{capture_id}"
    lease = _send(client, "POST", f"{session}/blobs/staging", content=b"")["lease_id"]
    digest = _send(client, "POST", f"{session}/blobs/{lease}/finalize")["digest"]
    checkpoint = {"checkpoint_id": "turn-0", "transcript_digest": digest}
    _send(client, "POST", f"{session}/checkpoints", json=checkpoint)
    event = {"event_uid": "1:0", "event_kind": "message", "payload": None}
    _send(client, "POST", f"{session}/events:batch", json={"batch_id": "seed", "events": [event]})
    staged = [_send(client, "POST", f"{session}/blobs/staging", content=str(n)) for n in range(8)]
    leases = [each["lease_id"] for each in staged]
    return {"sessions": [capture_id], "leases": leases, "digests": [digest], "events": ["1:0"]}

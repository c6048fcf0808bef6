"""Walks the served contract, so that no operation goes untried with a confined token.

Each is sent its example, with every field that names something aimed outside the token's scopes.
An admin must learn a secret that way, or the try would prove nothing.
"""

import re
from datetime import UTC, datetime
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from monotrunk.web.bundle import operations, resolve
from tests.monorepo.confined import CLOSED, OUTSIDE, SCOPE, SECRET, WORD, build_world
from tests.provenance.team import AgentSession, settle
from tests.support import Git
from tests.support.archives import unpacked
from tests.support.lfs import LfsApi, oid_of
from tests.support.ssh import new_public_key
from tests.support.tokens import issue

READS_BY_POST = {"listChangeLists", "getChangeListDiffs", "lfsBatch", "lfsVerify", "lfsVerifyLocks"}
# Their answers only show that something exists. A success that has this text tells the secret.
TELLING = {"lfsVerify": "", "lfsBatch": '"actions"'}
# These name nothing that a scope could hide.
ABOUT_NOTHING = {
    "getStatus",
    "getReadiness",
    "getMetrics",
    "getCaptureDiscovery",
    "getCaptureLimits",
    "getMe",
    "getIndexStatus",
}


def capture_outside(server):
    token = issue(server, owner=f"{WORD}-owner", label=WORD)
    client = server.client(token, "/api/v1/agent-capture")

    def send(method, path, **options):
        return client.request(method, path, **options).raise_for_status().json()

    address = f"/repos/{quote(OUTSIDE, safe='')}/sessions/{WORD}-session"
    capture_id = send("PUT", address, json={"session_kind": "external_capture"})["capture_id"]
    session = f"/sessions/{capture_id}"
    lease = send("POST", f"{session}/blobs/staging", content=SECRET)["lease_id"]
    digest = send("POST", f"{session}/blobs/{lease}/finalize")["digest"]
    checkpoint = {"checkpoint_id": f"{WORD}-turn", "transcript_digest": digest}
    send("POST", f"{session}/checkpoints", json=checkpoint)
    event = {"event_uid": "0:0", "event_kind": "message", "payload": WORD}
    send("POST", f"{session}/events:batch", json={"batch_id": "e", "events": [event]})
    op = {"source_event_uid": "0:0", "op": "patch", "path": f"{WORD}.txt"}
    send("POST", f"{session}/file-ops:batch", json={"batch_id": "o", "ops": [op]})
    child = send("PUT", f"{address}-child", json={"session_kind": "external_capture"})["capture_id"]
    family = {"parent": f"{WORD}-session", "relation": "sub-agent"}
    send("POST", f"/sessions/{child}/checkpoints", json=checkpoint | {"metadata": family})
    work = AgentSession(OUTSIDE).prompt(0, f"See line 7 of the {WORD} file")
    work.edit(1, f"{WORD}.txt", SECRET)
    now = {"timestamp": datetime.now(UTC).isoformat()}
    events = [
        {"event_uid": f"1:{number}", "event_kind": "message", "payload": record | now}
        for number, record in enumerate(work.records)
    ]
    send("POST", f"/sessions/{capture_id}/events:batch", json={"batch_id": "f", "events": events})
    settle(server.client(token, "/api/v1"))
    ids = {"capture_id": capture_id, "parents": capture_id}
    return ids | {"digest": digest, "lease_id": lease, "repo": OUTSIDE}


@pytest.fixture(scope="module", params=["token", "review"])
def target(request, make_server, lab):
    protected = {"monorepo": {"protected": [{"path": "/release"}]}}
    server = make_server(
        CLOSED | (protected if request.param == "token" else {}), form=request.param
    )
    world = build_world(server, Git(lab.new_directory()))
    other = server.client(issue(server, owner=f"{WORD}-bot"), "/api/v1")
    file, ids = f"{OUTSIDE}/{WORD}.txt", world.ids
    if request.param == "token":
        status = {"path": OUTSIDE, "commit": ids["commit"], "context": WORD, "state": "success"}
        world.staff.post("/statuses", **status).raise_for_status()
        branch = {"path": OUTSIDE, "branch": f"{WORD}-branch"}
        changes = [{"op": "write", "path": file, "content": SECRET * 4}]
        world.staff.post("/commit", message=WORD, changes=changes, **branch).raise_for_status()
        world.link = world.staff.post("/cl", **branch, title=WORD).json()["link"]
    world.staff.post(f"/cl/{world.link}/comments", body=WORD).raise_for_status()
    lfs = LfsApi(server, OUTSIDE)
    lfs.put(SECRET.encode())
    lfs.post("/locks", path=f"{WORD}.txt")
    stored = {"oid": oid_of(SECRET.encode()), "size": len(SECRET)}
    outside = {
        "repository": OUTSIDE[1:],
        "commit": ids["commit"],
        **dict.fromkeys(["path", "path_context", "from_path", "to_path"], OUTSIDE),
        "file": file,
        "q": "line 7",
        "name": f"{WORD}-tag",
        "link": world.link,
        "id": other.get("/tokens").json()["items"][0]["id"],
        "owner": f"{WORD}-bot",
        **(capture_outside(server) if request.param == "token" else {}),
    }
    key = other.post(f"/tokens/{outside['id']}/keys", json={"key": new_public_key(WORD)})
    outside["key_id"] = key.json()["id"]
    revisions = dict.fromkeys(["refs", "rev", "base", "head", "target"], ids["commit"])
    aims = [
        outside,
        outside | {"path": file},
        outside | revisions | {"path": SCOPE, "path_context": SCOPE, "oid": ids["blob"]},
        outside | dict.fromkeys(revisions, ids["root"]) | {"path": "/"},
        outside | {"path": "/"},
        outside | {"path": "/third-party/lib"},
        outside | {"path": "/", "base": world.first_root},
        {"q": outside["q"]},
        stored | {"repository": OUTSIDE[1:]},
        stored | {"repository": SCOPE[1:]},
        {"path": OUTSIDE, "id": outside["id"]},
    ]
    admin = server.client(issue(server, owner="admin", admin=True))
    return SimpleNamespace(server=server, agent=world.agent.http, admin=admin, aims=aims)


def aimed(value, aim):
    if isinstance(value, dict):
        return {name: aim.get(name) or aimed(each, aim) for name, each in value.items()}
    return [aimed(each, aim) for each in value] if isinstance(value, list) else value


def send(client, document, route, aim):
    """The status, and whether the answer has the secret word other than as it was sent."""
    template, method, operation = route
    query, options = {}, {}
    declared = [
        *document["paths"][template].get("parameters", []),
        *operation.get("parameters", []),
    ]
    for parameter in (resolve(document, each) for each in declared):
        name = parameter["name"]
        value = aim.get(name) or parameter.get("example")
        if parameter["in"] == "path":
            template = template.replace(f"{{{name}}}", quote(str(value), safe=""))
        elif parameter["in"] == "query" and (name in aim or parameter.get("required")):
            query[name] = value
    content = resolve(document, operation.get("requestBody", {})).get("content", {})
    for media in (each for kind, each in content.items() if kind.endswith("json")):
        options["json"] = aimed(media["example"], aim)
    response = client.request(method, template, params=query, **options)
    is_archive = response.is_success and response.url.path == "/api/v1/archive"
    text = str(unpacked(response.content)) if is_archive else response.text
    if response.is_error:
        echoes = sorted((each for each in aim.values() if isinstance(each, str)), key=len)
        text = re.sub("|".join(map(re.escape, reversed(echoes))), "", text)
    is_telling = response.is_success and TELLING.get(operation["operationId"], WORD) in text
    return response.status_code, is_telling or WORD in text


def routes(target, *, reading):
    for route in operations(target.server.document):
        name = route[2]["operationId"]
        if reading == (route[1] == "GET" or name in READS_BY_POST):
            yield name, route


def test_no_read_tells_a_secret(target):
    document, leaking, unproven = target.server.document, [], []
    for name, route in routes(target, reading=True):
        if any(send(target.agent, document, route, aim)[1] for aim in target.aims):
            leaking.append(name)
        is_proven = any(send(target.admin, document, route, aim)[1] for aim in target.aims)
        if not is_proven and name not in ABOUT_NOTHING:
            unproven.append(name)
    assert (leaking, unproven) == ([], [])


def test_no_write_is_taken_or_tells_a_secret(target):
    outcomes = {
        (name, number): send(target.agent, target.server.document, route, aim)
        for name, route in routes(target, reading=False)
        for number, aim in enumerate(target.aims[:2])
    }
    assert outcomes
    assert {key: each for key, each in outcomes.items() if each[0] < 400 or each[1]} == {}

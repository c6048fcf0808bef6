"""Removing an ImportRepo: refusals, the ledger, resuming, and writes that race it."""

import random

import pytest
from dulwich.protocol import pkt_line

from tests.monorepo.api import Api, coded, not_allowed, ok, refusal
from tests.monorepo.locks import repo_id, writes_held
from tests.monorepo.repositories import blob_id, clone, local, publish, subjects, unique
from tests.monorepo.wire import MAIN, pack_of, post_service, raw_push
from tests.support import wait_until

NO_FORM = "path must be an absolute path without '.' or '..' segments"
TABLES = ("git_ref", "git_log_entry", "monorepo_import")


@pytest.fixture(scope="module")
def slow(make_server):
    """Deletes one thing per request."""
    return Api(make_server({"monorepo": {"sweep_budget": 1}}))


@pytest.fixture(scope="module")
def neighbour(make_server, slow):
    return Api(make_server(beside=slow.server))


def publish_large(git, api, path):
    """Three pushes, each large enough for the object store."""
    noise = random.Random(path + unique())
    repository = publish(git, api, path, {"a": noise.randbytes(300_000)})
    for name in "bc":
        repository.commit({name: noise.randbytes(300_000)})
        repository("push")
    return repository


def finish(api, answer):
    """Repeats a pending removal by its id, and returns the last answer."""
    for _ in range(50):
        if answer["outcome"] != "pending":
            break
        answer = ok(api.remove_import(answer["path"], cleanup_id=answer["cleanup_id"]))
    return answer


def rows_of(server, repository):
    counts = (f"SELECT count(*) FROM {table} WHERE repo_id = $1" for table in TABLES)
    return sum(server.sql(count, repository)[0][0] for count in counts)


def removal_audit(server, path):
    rows = server.sql(
        "SELECT phase, requester FROM monorepo_audit WHERE kind = $1 AND path = $2",
        "import_repo.remove",
        path,
    )
    return sorted(map(tuple, rows))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("\n\0", r'"\n\0": path must not contain NUL'),
        ("\\\n", r'"\\\n": path must not contain control characters'),
        ("..\\", "\"..\\\\\": path must use '/' as the separator"),
        (" ", f'" ": {NO_FORM}'),
        ("/third-party/../a", f'"/third-party/../a": {NO_FORM}'),
        *(
            (path, f'"{path}": path must be canonical (did you mean "/doc/a"?)')
            for path in ("doc/a", "/doc/./a", "/doc//a", "/doc/a/", " /doc/a")
        ),
        (
            "/third-party",
            '"/third-party": the ImportRepo directory itself is not an ImportRepo; '
            "push to a path below it",
        ),
        *(
            (path, f'"{path}": an ImportRepo path must lie strictly below "/third-party"')
            for path in ("/", "/project/a", "/third-partyX/a")
        ),
    ],
)
def test_the_path_is_checked_before_the_token(trunk, path, text):
    response = trunk.using(None).remove_import(path)
    assert refusal(response) == (400, f"IMPORT_REPO_PATH_INVALID: {text}")


def test_a_refusal_reveals_nothing_and_changes_nothing(trunk, git, import_path):
    paths = [import_path, f"{import_path}/child", f"{import_path}/absent"]
    for path in paths[:2]:
        publish(git, trunk, path, {"a": "a"})
    root = trunk.tip()
    for token, expected in [
        (None, (401, "authentication required")),
        ("project-secret", (403, "forbidden")),
    ]:
        responses = [trunk.using(token).remove_import(path, cleanup_id=1) for path in paths]
        assert {refusal(response) for response in responses} == {expected}
        for response in responses:
            del response.headers["x-request-id"], response.headers["date"]
            assert response.headers == responses[0].headers
    assert refusal(trunk.remove_import(import_path)) == (
        409,
        f'IMPORT_REPO_HAS_CHILDREN: "{import_path}" contains other ImportRepos; remove them first',
    )
    assert trunk.tip() == root
    assert removal_audit(trunk.server, import_path) == []
    assert f"{import_path}/absent" not in trunk.server.log


def test_removal(trunk, git, import_path):
    path, content = f"{import_path}/group/lib", import_path.encode()
    repository = publish(git, trunk, path, {"a": content})
    publish(git, trunk, f"{import_path}/group-b", {"a": "a"})
    ok(trunk.tag(path, "v1", message="m"))
    old = repo_id(trunk.server, path)
    absent = {"outcome": "absent", "repo_id": None, "cleanup_id": None}
    for other in (f"{path}.git", path.replace("lib", "LIB"), import_path):
        assert ok(trunk.remove_import(other)) == {"path": other, **absent}

    answer = ok(trunk.using("imports-secret").remove_import(path, cleanup_id=None))
    cleanup = answer["cleanup_id"]
    assert answer == {"path": path, "outcome": "removed", "repo_id": old, "cleanup_id": cleanup}
    assert trunk.names(import_path) == ["group-b"]
    assert subjects(clone(git, trunk, "/", "--depth=1")) == [f"Remove ImportRepo {path}"]
    assert removal_audit(trunk.server, path) == [("detached", "imports"), ("swept", "imports")]
    assert rows_of(trunk.server, old) == 0
    assert ok(trunk.remove_import(path, cleanup_id=cleanup)) == answer
    assert ok(trunk.remove_import(path)) == {"path": path, **absent}
    for where, unknown in ((path, -1), (path, 2**63 - 1), (import_path, cleanup)):
        assert refusal(trunk.remove_import(where, cleanup_id=unknown)) == (
            404,
            f'IMPORT_REPO_CLEANUP_NOT_FOUND: no cleanup "{unknown}" for "{where}"',
        )

    assert trunk.info_refs(path).status_code == 404
    assert refusal(trunk.save(f"{path}/a")) == (400, not_allowed(f"{path}/a"))
    assert refusal(trunk.tag(path, "v2")) == (400, not_allowed(path))
    assert refusal(trunk.delete_tag(path, "v1")) == (404, "Tag not found")

    local(git, {"fresh": "f"})("push", trunk.url(path), "main")
    assert repo_id(trunk.server, path) != old
    assert trunk.tags(path)["total"] == 0
    want = pkt_line(f"want {repository.head()}\n".encode()) + b"0000" + pkt_line(b"done\n")
    for url in (path, "/", f"{import_path}/group-b"):
        assert b"PACK" not in post_service(trunk, url, "git-upload-pack", want).content
        assert trunk.get(f"/file/blob/{blob_id(content)}", path=url).status_code == 404
    assert ok(trunk.remove_import(path))["cleanup_id"] > cleanup


def test_after_a_child_is_removed_its_parent_serves_the_path(trunk, git, import_path):
    publish(git, trunk, import_path, {"child/a": "parent's"})
    publish(git, trunk, f"{import_path}/child", {"a": "child's"})
    ok(trunk.remove_import(f"{import_path}/child"))
    assert trunk.text(f"{import_path}/child/a") == "parent's"
    assert ok(trunk.save(f"{import_path}/child/a"))["commit_id"] == trunk.tip(import_path)
    assert import_path.rpartition("/")[2] in trunk.names("/third-party")
    assert ok(trunk.remove_import(import_path))["outcome"] == "removed"
    assert import_path.rpartition("/")[2] not in trunk.names("/third-party")


def test_the_admin_command_needs_no_token_and_the_import_directory_stays(tokenless, git):
    path = f"/third-party/vendor/{unique()}/lib"
    publish(git, tokenless, path, {"a": "a"})
    tokenless.server.admin("remove-import", path)
    assert tokenless.info_refs(path).status_code == 404
    assert tokenless.names("/third-party/vendor") == [".gitkeep"]


def test_a_removal_resumes_across_a_restart_and_spares_a_new_import(
    slow, neighbour, git, import_path
):
    publish_large(git, slow, import_path)
    clone(git, neighbour, import_path)
    old = repo_id(slow.server, import_path)
    keys = slow.server.sql("SELECT object_key FROM git_log_entry WHERE repo_id = $1", old)
    packs = [slow.server.data_dir / "objects" / key for (key,) in keys if key]
    caches = [api.server.data_dir / "cache" / "git" / str(old) for api in (slow, neighbour)]
    assert len(packs) == 3
    assert all(each.exists() for each in (*packs, *caches))

    pending = ok(slow.remove_import(import_path))
    assert (pending["outcome"], pending["repo_id"]) == ("pending", old)
    assert removal_audit(slow.server, import_path) == [("detached", "tester")]
    slow.server.kill()
    slow.server.start()
    fresh = publish_large(git, slow, import_path)

    assert finish(slow, pending) == pending | {"outcome": "removed"}
    assert rows_of(slow.server, old) == 0
    assert not any(each.exists() for each in (*packs, caches[0]))
    wait_until(lambda: not caches[1].exists(), 90)
    survivor = clone(git, neighbour, import_path)
    assert survivor.head() == fresh.head()
    survivor("fsck", "--strict")


def test_the_path_alone_works_through_every_unfinished_removal(slow, git, import_path):
    started = []
    for _ in range(2):
        publish_large(git, slow, import_path)
        started.append(ok(slow.remove_import(import_path)))
    answers = []
    while (answer := ok(slow.remove_import(import_path)))["outcome"] != "absent":
        answers.append(answer)
        assert len(answers) < 50
    order = [started.index(answer) for answer in answers]
    assert (order, order[-1]) == (sorted(order), 1)
    assert [rows_of(slow.server, each["repo_id"]) for each in started] == [0, 0]


@pytest.mark.parametrize("write", ["save", "tag", "untag", "untag-missing", "push"])
def test_a_write_that_races_a_removal(slow, neighbour, git, import_path, write):
    repository = publish(git, slow, import_path, {"a": "a"})
    ok(slow.tag(import_path, "v1"))
    update = (repository.head(), repository.commit({"b": "b"}), MAIN)
    call = {
        "save": (neighbour.save, f"{import_path}/a"),
        "tag": (neighbour.tag, import_path, "v2"),
        "untag": (neighbour.delete_tag, import_path, "v1"),
        "untag-missing": (neighbour.delete_tag, import_path, "v0"),
        "push": (raw_push, neighbour, import_path, [update], pack_of(repository, "HEAD")),
    }[write]
    old = repo_id(slow.server, import_path)
    with writes_held(slow.server, old) as line:
        removal = line.join(slow.remove_import, import_path)
        late = line.join(*call)

    text = f'IMPORT_REPO_REMOVED: "{import_path}" was removed; push again to import it anew'
    if write == "push":
        assert late.result() == {MAIN: text}
    else:
        assert refusal(late.result()) == (409, text)
    assert finish(slow, ok(removal.result()))["outcome"] == "removed"
    assert rows_of(slow.server, old) == 0
    assert slow.info_refs(import_path).status_code == 404


def test_a_waiting_removal_does_not_hold_back_an_earlier_write(slow, git, import_path):
    publish(git, slow, import_path, {"a": "a"})
    with writes_held(slow.server, repo_id(slow.server, import_path)) as busy_import:
        with writes_held(slow.server) as line:
            create = line.join(slow.create, "/project", unique())
            removal = busy_import.threads.submit(slow.remove_import, import_path)
            wait_until(lambda: "write_queue_depth 2.0" in slow.http.get("/metrics").text)
        ok(create.result())
        assert not removal.done()
    assert finish(slow, ok(removal.result()))["outcome"] == "removed"


def test_a_child_that_arrives_first_stops_the_removal(slow, neighbour, git, import_path):
    repository = publish(git, slow, import_path, {"a": "a"})
    with writes_held(slow.server) as line:
        push = line.join(repository, "push", neighbour.url(f"{import_path}/child"), "main")
        removal = line.join(slow.remove_import, import_path)
    push.result()
    assert coded(removal.result()) == (409, "IMPORT_REPO_HAS_CHILDREN")


def test_an_outage_during_a_removal_logs_its_cause(slow, git, import_path):
    publish(git, slow, import_path, {"a": "a"})
    with writes_held(slow.server) as line:
        removal = line.join(slow.remove_import, import_path)

        def cancel_its_statement():
            slow.server.sql(
                "SELECT pg_cancel_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND wait_event_type = 'Lock'"
            )
            return removal.done()

        wait_until(cancel_its_statement)
    assert removal.result().status_code == 500
    assert "database: QueryCanceledError" in [line.get("cause") for line in slow.server.log_records]
    assert finish(slow, ok(slow.remove_import(import_path)))["outcome"] == "removed"

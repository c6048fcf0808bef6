"""A large history, and what survives the loss of a cache, a process or the database."""

import random
import shutil

import pytest

from tests.monorepo.api import Api, at_once, ok, refusal
from tests.monorepo.locks import repo_id
from tests.monorepo.repositories import all_refs, clone, grow, local, publish
from tests.support import open_lab, wait_until

NOISE = random.Random(3).randbytes(400_000)


def log_length(server):
    return server.sql("SELECT count(*) FROM git_log_entry WHERE repo_id = 0")[0][0]


@pytest.mark.parametrize("store", ["local", "minio"])
def test_a_large_repository_goes_in_and_outlives_the_cache(make_server, git, request, store):
    bucket = request.getfixturevalue("minio").new_bucket() if store == "minio" else None
    api = Api(make_server(bucket and {"object_storage": bucket}))
    origin = local(git, {"noise": NOISE})
    head = grow(origin, 1000, merge_every=10)
    origin("push", api.url("/project/demo"), "main")
    library = publish(git, api, "/third-party/lib", {"noise": NOISE})
    assert api.server.sql("SELECT 1 FROM git_log_entry WHERE object_key LIKE 'git/%'")

    paths = ["/project/demo", "/project/demo/dir3", "/"]
    clones = [clone(git, api, path) for path in paths]
    assert clones[0].head() == head
    assert clones[1]("rev-list", "--count", "HEAD") == "100"
    ok(api.create("/project/demo/dir3", "new.txt", "new"))
    tag = ok(api.tag("/project/demo", "v1", message="m"))
    for repository, folder in zip(clones, ["dir3", ".", "project/demo/dir3"], strict=True):
        repository("pull", "--ff-only")
        assert (repository.path / folder / "new.txt").read_text() == "new"

    api.server.kill()
    shutil.rmtree(api.server.data_dir / "cache")
    api.server.start()
    for path, old in zip([*paths, "/third-party/lib"], [*clones, library], strict=True):
        fresh = clone(git, api, path)
        assert fresh.head() == old.head()
        fresh("fsck", "--strict")
    assert api.tags("/project/demo")["items"] == [tag]


def test_compaction_happens_by_itself_and_loses_nothing(make_server, git, place):
    api = Api(make_server({"git": {"compact_after_entries": 8}}))
    behind = Api(make_server(beside=api.server))
    publish(git, api, place, {"noise": NOISE})
    assert behind.names(place) == ["noise"]
    commits = [ok(api.create(place, f"file{n}", str(n)))["commit_id"] for n in range(40)]
    wait_until(lambda: log_length(api.server) < 20, 60)

    for node in (api, behind, Api(make_server(beside=api.server))):
        repository = clone(git, node, place)
        assert repository("rev-list", "--reverse", "-40", "HEAD").split() == commits
        repository("fsck", "--strict")


def test_writes_and_clones_go_on_during_compaction(make_server, git, place):
    api = Api(make_server({"git": {"compact_after_entries": 2}}))
    ok(api.provision(place))

    def work(worker):
        for number in range(8):
            ok(api.create(place, f"{worker}-{number}"))
            if worker == 0:
                clone(git, api, place)
            elif worker == 1 and number % 4 == 1:
                api.server.admin("compact")

    at_once(work, range(3))
    assert len(clone(git, api, place)("ls-files").split()) == 25
    api.server.admin("check")


def test_a_damaged_log_does_not_stop_the_compaction_of_others(make_server, git):
    api = Api(make_server())
    for name in ("a", "b", "c"):
        publish(git, api, f"/third-party/{name}", {"a": name})
    api.server.stop()
    damaged = repo_id(api.server, "/third-party/b")
    api.server.sql(
        "UPDATE git_log_entry SET pack = substr(pack, 1, 60) WHERE repo_id = $1", damaged
    )
    api.server.config["git"]["compact_after_entries"] = 2
    api.server.start()
    uncompacted = "SELECT DISTINCT repo_id FROM git_log_entry WHERE object_key IS NULL"
    wait_until(lambda: [row[0] for row in api.server.sql(uncompacted)] == [damaged], 60)
    wait_until(lambda: "compaction failed" in api.server.log)
    assert "background work failed" not in api.server.log


def test_a_cache_from_another_timeline_is_discarded(make_server, git):
    ours, theirs = Api(make_server()), Api(make_server())
    ok(ours.create("/project", "ours"))
    before = all_refs(clone(git, ours, "/"))
    foreign = [ok(theirs.create("/project", name, name))["new_oid"] for name in "abc"]
    clone(git, theirs, "/")
    for api in (ours, theirs):
        api.server.stop()
    shutil.rmtree(ours.server.data_dir / "cache")
    shutil.copytree(theirs.server.data_dir / "cache", ours.server.data_dir / "cache")

    ours.server.start()
    assert all_refs(clone(git, ours, "/")) == before
    assert refusal(ours.get(f"/file/blob/{foreign[0]}"))[0] == 404


def test_a_database_outage_is_a_passing_fault(git):
    with open_lab(shortcuts=True) as lab:
        api = Api(lab.server())
        ok(api.create("/project", "before"))
        lab.postgres.stop("immediate")
        for response in (api.get("/tree"), api.create("/project", "during"), api.tag("/", "v1")):
            assert refusal(response) == (503, "Service unavailable")
        assert api.info_refs("/project").status_code == 503
        assert refusal(api.remove_import("/third-party/a")) == (500, "Internal server error")

        lab.postgres.start()
        wait_until(lambda: api.create("/project", "after").is_success)
        assert clone(git, api, "/project")("ls-files").split() == [".gitkeep", "after", "before"]

"""A commit with an idempotency key lands once, however its repeats meet."""

import pytest

from tests.monorepo.api import Api
from tests.monorepo.commits import commit, delete, landed, refused, write
from tests.monorepo.locks import writes_held
from tests.monorepo.repositories import publish, unique
from tests.support import wait_until

DIFFERENT = 409, "idempotency_key was already used for a different request"


@pytest.fixture(scope="module", params=["token", "review"])
def nodes(request, make_server):
    first = make_server(form=request.param)
    return Api(first), Api(make_server(beside=first, form=request.param))


@pytest.mark.parametrize("api", ["trunk", "review"], indirect=True)
@pytest.mark.parametrize("size", [1, 300_000])
def test_a_repeat_gets_the_first_answer(api, place, size):
    key = {"idempotency_key": unique(), "author": {"name": unique()}}
    assert refused(commit(api, delete(f"{place}/a"), **key))[0] == 404
    change = write(f"{place}/a", "a" * size, expected_oid="0" * 40)
    first, refs = landed(commit(api, change, **key)), api.refs("/")
    assert landed(commit(api, dict(reversed(change.items())), **key)) == first
    assert refused(commit(api, write(f"{place}/b"), **key)) == DIFFERENT
    assert refused(commit(api, change, message="Other", **key)) == DIFFERENT
    assert api.refs("/") == refs
    landed(commit(api.using("project-secret"), write(f"{place}/b"), **key))


def test_twins_in_one_batch_and_on_two_nodes_land_once(nodes, place):
    key, before = unique(), nodes[0].server.sql("SELECT max(hi) FROM git_log_entry")[0][0]

    def send(api):
        return commit(api, write(f"{place}/a"), idempotency_key=key, mode="force_create")

    with writes_held(nodes[0].server) as line:
        calls = [line.join(send, api) for api in nodes]
        calls += [line.threads.submit(send, api) for api in nodes * 3]
        for api in nodes:
            wait_until(lambda: "write_queue_depth 4.0" in api.http.get("/metrics").text)  # noqa: B023
    first, *others = (landed(call.result()) for call in calls)
    assert others == [first] * 7
    server = nodes[0].server
    assert server.sql("SELECT max(hi) FROM git_log_entry")[0][0] == before + 1
    proposed = server.sql("SELECT count(*) FROM monorepo_change_list")[0][0]
    audited = server.sql("SELECT count(*) FROM monorepo_audit WHERE kind = 'api'")[0][0]
    assert proposed + audited == 1


def test_a_key_counts_across_repositories(trunk, git, place, import_path):
    publish(git, trunk, import_path, {"a": "a"})
    key, before = unique(), trunk.tip(import_path)
    landed(commit(trunk, write(f"{place}/a"), idempotency_key=key))
    assert refused(commit(trunk, write(f"{import_path}/b"), idempotency_key=key)) == DIFFERENT
    assert trunk.tip(import_path) == before


def test_a_key_is_forgotten_after_a_day(make_server):
    api = Api(make_server())
    for hours in (23, 25):
        landed(commit(api, write("/doc/a"), idempotency_key=str(hours)))
    api.server.sql(
        "UPDATE monorepo_commit_receipt "
        "SET created_at = now() - make_interval(hours => idempotency_key::int)"
    )
    make_server(beside=api.server)  # A node tidies when it starts.
    wait_until(lambda: len(api.server.sql("SELECT 1 FROM monorepo_commit_receipt")) == 1)
    landed(commit(api, write("/doc/b"), idempotency_key="25"))
    assert refused(commit(api, write("/doc/b"), idempotency_key="23")) == DIFFERENT

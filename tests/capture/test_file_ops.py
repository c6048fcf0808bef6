"""File-operation batches."""

import pytest

from tests.capture.support import Producer, digest_of, event, file_op, ok, refusal


@pytest.fixture
def session(session):
    ok(session.events(event("0:0")))
    return session


def test_operations_are_stored_verbatim_in_order_and_never_merged(session):
    digest = session.upload(b"content")
    ops = [
        file_op("app/[...slug]/page.tsx", "read", digest=digest),
        file_op("./a..b//c\\d", "patch", digest=None),
        file_op("C:x", "delete", digest=None),
        file_op("é" * 1024, "search", digest=None),
        file_op(digest=None),
        file_op(digest=None),
    ]
    ok(session.file_ops(*ops, schema="agent.file_op.v1"))
    ok(session.file_ops(file_op(digest="")))
    items = session.items("/file-ops")
    assert [{name: item[name] for name in ops[0]} for item in items] == [*ops, ops[-1]]


def test_several_batches_are_stored_together_and_share_their_ids_with_single_ones(session):
    def send(*batches):
        listed = [{"batch_id": name, "ops": [file_op(path)]} for name, path in batches]
        return session.post("/file-ops:batches", {"batches": listed})

    ok(session.file_ops(file_op("b"), batch_id="2"))
    assert send(("1", "a"), ("2", "other")).status_code == 409
    assert send(("1", "a"), ("1", "other")).status_code == 409
    assert send(("1", "a"), ("3", "../c")).status_code == 400
    for _ in range(2):
        ok(send(("3", "c"), ("2", "b"), ("1", "a"), ("1", "a")))
    ok(send())
    ok(session.file_ops(file_op("c"), batch_id="3"))
    assert session.file_ops(file_op("other"), batch_id="1").status_code == 409
    assert [item["path"] for item in session.items("/file-ops")] == ["b", "c", "a"]


def test_pages_hold_50_by_default_and_200_at_most(session):
    ok(session.file_ops(*[file_op()] * 201))
    assert len(session.items("/file-ops")) == 50
    page = ok(session.get("/file-ops", limit=1000))
    assert (len(page["items"]), page["next_cursor"]) == (200, str(page["items"][-1]["id"]))
    assert len(session.items("/file-ops", cursor=page["next_cursor"])) == 1


BAD_PATHS = ["", "a\0", "..", "a/../b", "a\\..\\b", "a/..", "/a", "\\a", "C:/a", "c:\\a"]


@pytest.mark.parametrize(
    ("op", "message"),
    [
        (file_op(uid=""), "source_event_uid required"),
        (file_op(uid="0:1"), "source_event_uid is not a stored event of this session"),
        (file_op(uid="\0"), "source_event_uid is not a stored event of this session"),
        (file_op(op="rename"), "invalid file_op op"),
        *((file_op(path), "invalid file_op path") for path in BAD_PATHS),
        (file_op("é" * 1024 + "x"), "file_op path exceeds 2048 bytes"),
        (file_op(digest=digest_of(b"never sent")), "digest is not a committed raw blob"),
        (file_op(digest="\0"), "digest"),
        (file_op(extra=1), "extra"),
    ],
)
def test_one_bad_operation_refuses_the_batch(session, op, message):
    status, text = refusal(session.file_ops(file_op(), op, batch_id="b"))
    assert (status, message in text) == (400, True)
    assert session.items("/file-ops") == []
    ok(session.file_ops(batch_id="b"))


def test_an_operation_in_another_repo_needs_a_token_that_covers_it(server):
    team = Producer(server, "team")
    session = team.new_session("/team/app")
    ok(session.events(event("0:0")))
    for repo in ("/team/apple", "/team/app/../x", "/", ""):
        assert session.file_ops(file_op(), file_op(repo=repo)).status_code == 400
    ops = [file_op("x/./b.py", repo="team/tool_s/"), file_op("team/tool_s", repo="/")]
    ok(session.file_ops(*ops, file_op(repo="/team/app"), file_op(".")))
    repos = [item.get("repo") for item in session.items("/file-ops")]
    assert repos == ["/team/tool_s", "/", None, None]
    assert session.id in team.search(file="/team/tool_s/x/b.py")
    assert session.id not in team.search(file="/team/app/x/b.py")


def test_there_is_one_schema(session):
    assert refusal(session.file_ops(schema="v2")) == (400, "schema must be agent.file_op.v1")


def test_an_event_of_another_session_will_not_do(agent, session):
    assert agent.new_session().file_ops(file_op()).status_code == 400


def test_a_receipt_covers_the_body_as_sent_and_outranks_its_faults(session):
    for _ in range(2):
        ok(session.file_ops(file_op(), batch_id="b"))
    assert session.file_ops(file_op(), batch_id="b", schema=None).status_code == 409
    assert session.file_ops(file_op("/absolute"), batch_id="b").status_code == 409
    assert session.file_ops(5, batch_id="b").status_code == 409
    assert len(session.items("/file-ops")) == 1


def test_only_going_above_the_allowance_truncates_and_nothing_is_dropped(session):
    with_content = file_op(digest=session.upload(b"content"))
    ok(session.file_ops(with_content, with_content, file_op()))
    assert session.state() == ("incomplete", None)
    ok(session.file_ops(with_content))
    assert session.state() == ("truncated", None)
    assert len(session.items("/file-ops")) == 4

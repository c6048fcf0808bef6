"""How each kind of write moves a session's completeness."""

import pytest

from tests.capture.support import event, file_op, ok, unique


def go_over_the_allowance(session):
    ok(session.events(event("0:0")))
    return session.file_ops(*[file_op(digest=session.upload(b"file"))] * 3)


STEPS = {
    "nothing": lambda session: session.events(),
    "event": lambda session: session.events(event("0:0")),
    "incomplete": lambda session: session.events(completeness="incomplete"),
    "complete": lambda session: session.events(completeness="complete"),
    "overflow": go_over_the_allowance,
    "redacted": lambda session: session.checkpoint(redacted_digest="x"),
    "raw": lambda session: session.checkpoint(transcript_digest=session.upload(b"raw")),
    "blob": lambda session: session.finalize(session.stage(unique().encode())),
}


@pytest.mark.parametrize(
    ("steps", "completeness", "partial_reason"),
    [
        ("nothing blob raw", "empty", None),
        ("event", "incomplete", None),
        ("incomplete", "incomplete", None),
        ("complete", "complete", None),
        ("event complete incomplete event raw", "complete", None),
        ("complete overflow", "truncated", None),
        ("overflow complete event", "truncated", None),
        ("complete redacted", "incomplete", "missing_raw"),
        ("overflow redacted blob", "incomplete", "missing_raw"),
        ("redacted complete", "complete", "missing_raw"),
        ("redacted overflow", "truncated", "missing_raw"),
        ("redacted raw", "incomplete", None),
    ],
)
def test_transitions(session, steps, completeness, partial_reason):
    for step in steps.split():
        ok(STEPS[step](session))
    assert session.state() == (completeness, partial_reason)


def test_updated_at_moves_only_with_the_state(session):
    created = ok(session.get())["updated_at"]
    ok(session.events(event("0:0")))
    changed = ok(session.get())["updated_at"]
    ok(session.events(event("0:1")))
    assert created != changed == ok(session.get())["updated_at"]


def test_a_replay_changes_nothing_and_repeats_the_first_answer(session):
    first = ok(session.checkpoint("c", redacted_digest="x"))
    assert first == {
        "accepted": True,
        "completeness": "incomplete",
        "partial_reason": "missing_raw",
    }
    ok(STEPS["raw"](session))
    ok(STEPS["complete"](session))
    assert ok(session.checkpoint("c", redacted_digest="x")) == first
    assert session.state() == ("complete", None)

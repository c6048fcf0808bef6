"""Real recordings, read from `shared/transcripts` beside the checkout when that exists."""

from collections import Counter
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[3] / "shared" / "transcripts"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="no real recordings are at hand")

# File name: how the title starts, the model, the parent's file, and the file operations.
RECORDINGS = {
    "claude-1.0.111-edits": (
        *("Make the colors", "claude-sonnet-4-20250514", None),
        {"read": 4, "patch": 3, "search": 4},
    ),
    "claude-2.1.119-parent": ("Launch 3 Explore", "claude-opus-4-7", None, {}),
    "claude-2.1.119-agent-a8662875f7da1388c": (
        *("Find all Go files", "claude-haiku-4-5-20251001", "claude-2.1.119-parent"),
        {"search": 3},  # One in its worktree, and two in the clone that holds that.
    ),
    "claude-2.1.143-compaction": ("Acknowledge request", "claude-sonnet-4-6", None, {}),
    "codex-0.130-apply-patch": ("We are in Plan Mode", "gpt-5.5", None, {"write": 4}),
    "codex-0.130-compaction": ("Reply with exactly the word: ok", "gpt-5.5", None, {}),
    "codex-0.130-fork-parent": ("Reply with exactly the word: one", "gpt-5.5", None, {}),
    "codex-0.130-fork-child": (
        *("Reply with exactly the word: three", "gpt-5.5", "codex-0.130-fork-parent"),
        {},
    ),
    "codex-0.147-paginated-exec": ("Create a new file", "gpt-5.6-sol", None, {}),
}


def test_recordings_go_in_whole_and_come_back_unchanged(user):
    user.sync(FOLDER)
    sessions = user.sessions()
    by_content = {user.transcript(session["capture_id"]): session for session in sessions}
    names = {None: None}
    for name, (title, model, parent, ops) in RECORDINGS.items():
        content = (FOLDER / f"{name}.jsonl").read_bytes()
        session = by_content[content]
        capture_id, metadata = session["capture_id"], session["metadata"]
        names[name] = session["client_session_id"]
        assert len(user.events(capture_id)) == content.count(b"\n"), name
        assert Counter(op for _, op, _ in user.file_ops(capture_id)) == ops, name
        assert metadata["title"].startswith(title), name
        assert (metadata["model"], metadata["parent"]) == (model, names[parent]), name

    assert user.sync(FOLDER).stdout.count("up to date") == len(sessions)
    assert all(len(user.items(each["capture_id"], "checkpoints")) == 1 for each in sessions)

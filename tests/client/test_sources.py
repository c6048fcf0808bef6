"""Sessions that are not one plain file."""

from monotrunk.client.transcript_files import stamp_of, transcripts_in, without_continued
from monotrunk.compression import zstd
from tests.transcripts.samples import jsonl

THREAD = "01a2b10c-8152-7512-b47e-8ec412da4180"


def rollout(home, folder, part, ending=b""):
    suffix = f"_01a2b10d-000{part}-7000-8000-000000000000" if part else ""
    path = home / folder / f"rollout-2026-01-0{part + 1}T00-00-00-{THREAD}{suffix}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    header = {"id": THREAD, "cwd": "/w", "timestamp": f"2026-01-0{part + 1}T00:00:00Z"}
    path.write_bytes(jsonl({"type": "session_meta", "payload": header}) + ending)
    return path


def test_a_reverted_thread_is_its_files_in_order_wherever_they_lie(tmp_path):
    first = rollout(tmp_path, "archived_sessions", 0)
    second = rollout(tmp_path, "sessions/2026/01/02", 1, ending=b'{"cut')
    third = rollout(tmp_path, "sessions/2026/01/03", 2)
    whole = first.read_bytes() + second.read_bytes() + b"\n" + third.read_bytes()
    cold = first.with_suffix(".jsonl.zst")
    cold.write_bytes(zstd.compress(first.read_bytes()))
    first.unlink()

    found = [each for path in (cold, second, third) for each in transcripts_in(path)]
    [transcript] = without_continued(found)
    assert (transcript.path, transcript.identity.started_at.day) == (third, 1)
    with transcript.open() as stream:
        assert stream.read() == whole


def test_a_database_counts_as_changed_when_only_its_log_is(tmp_path):
    database = tmp_path / "opencode.db"
    database.write_bytes(b"x")
    before = stamp_of(database)
    (tmp_path / "opencode.db-wal").write_bytes(b"y")
    assert stamp_of(database) != before

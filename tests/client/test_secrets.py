"""What is masked stays on this machine, and masking never makes a session go up again."""

import json
import stat
from collections import Counter
from pathlib import Path

import pytest

from monotrunk.client.transcript_files import NotATranscript, identify
from monotrunk.transcripts import reader_state
from monotrunk.transcripts.lines import records
from monotrunk.transcripts.redaction.redactor import Redactor
from tests.capture.stores import LocalObjects
from tests.client.user import User
from tests.support import INGEST_TOKEN
from tests.transcripts.planted import ALL_PLANTED, PLANTED
from tests.transcripts.samples import ClaudeSession, jsonl
from tools.benchmark.bench import Bench, Settings
from tools.benchmark.rows import sync as sync_row

TOKEN = PLANTED[4][2]
MASK = b"*" * len(TOKEN)
SHARED = Path(__file__).parents[3] / "shared"


def side_files(user, session):
    listed = {}
    for checkpoint in user.items(session, "checkpoints"):
        listed |= checkpoint["metadata"].get("side_files", {})
    return {
        name: b"".join(
            user.api.get(f"/sessions/{session}/blobs/{digest}").content
            for digest in file["digests"]
        )
        for name, file in listed.items()
    }


def test_planted_secrets_reach_neither_the_database_nor_the_store(lab, make_server, tmp_path):
    objects = LocalObjects(lab.new_directory())
    pattern = {"name": "customer key", "pattern": r"\bacme-(\d{9})"}
    server = make_server(
        {
            "agent_capture": {"redact": True, "redact_patterns": [pattern]},
            "object_storage": {"local": {"root_dir": str(objects.root)}},
        }
    )
    user, claude = User(server, tmp_path), ClaudeSession(gitBranch=f"fix/{TOKEN}")
    text = f"{ALL_PLANTED}\nacme-918273645 {INGEST_TOKEN}\nplain words"
    content = jsonl(
        claude.prompt(f"Use {TOKEN}"),
        *claude.use("Edit", f"{TOKEN}.py"),
        claude.reply(text),
        claude.reply(text + " " * (17 << 20) + text),
        f"not JSON {TOKEN}".encode(),
    )
    path = user.write("a.jsonl", content)
    user.write("a/tool-results/out.txt", text.encode())

    output = user.sync(path).stdout
    assert all(kind in output for kind, _, _ in PLANTED)
    assert "customer key: 4" in output
    session = user.only_session()
    assert len(user.transcript(session)) == len(content)
    assert user.sessions()[0]["metadata"]["title"] == f"Use {MASK.decode()}"
    assert side_files(user, session)["out.txt"].endswith(b"plain words")

    tables = server.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    rows = [row[0] for (name,) in tables for row in server.sql(f"SELECT t::text FROM {name} t")]
    (note,) = (tmp_path / ".cache/monotrunk/sent").iterdir()
    assert stat.S_IMODE(note.stat().st_mode) == 0o600
    database, store = "".join(rows).encode(), b"".join(objects.contents().values())
    assert b"plain words" in database
    assert b"plain words" in store
    everything = database + store + note.read_bytes() + output.encode()
    tails = [line[-8:] for _, _, secret in PLANTED for line in secret.splitlines()]
    assert [t for t in (*tails, "918273645", INGEST_TOKEN) if t.encode() in everything] == []
    assert "up to date" in user.sync(path).stdout
    assert "Warning" in user.run("sync", path, "--repo", "/exact", "--no-redact").stderr


def test_without_redaction_the_bytes_are_exact_and_a_warning_counts_the_secrets(user):
    path = user.write("a.jsonl", jsonl(ClaudeSession().prompt(TOKEN)))
    assert "Would mask 1 secret" in user.sync(path, "--dry-run", "--redact").stdout
    warning = user.sync(path).stderr
    assert "1 secret (GitHub token: 1) unmasked" in warning
    assert TOKEN not in warning
    assert user.transcript(user.only_session()) == path.read_bytes()


@pytest.mark.parametrize("flags", [("--redact", "--no-redact"), ("--no-redact", "--redact")])
def test_switching_redaction_continues_the_session(user, flags):
    line = jsonl(ClaudeSession().prompt(TOKEN))
    forms = {"--redact": line.replace(TOKEN.encode(), MASK), "--no-redact": line}
    user.sync(user.write("a.jsonl", line * 2), flags[0])
    assert "up to date" in user.sync(user.write("a.jsonl", line * 2), flags[1]).stdout
    assert "up to date" in user.sync(user.write("a.jsonl", line), flags[1]).stdout
    assert "1 event," in user.sync(user.write("a.jsonl", line * 3), flags[1]).stdout
    assert user.transcript(user.only_session()) == forms[flags[0]] * 2 + forms[flags[1]]


def test_masks_from_other_rules_are_wildcards_but_hide_no_other_change(user):
    claude = ClaudeSession()
    user.sync(user.write("a.jsonl", jsonl(claude.prompt("Old ******, new tomato"))))
    path = user.write("a.jsonl", jsonl(claude.prompt("Old potato, new ******"), claude.reply("Hi")))
    assert "rewritten" not in user.sync(path, "--redact").stdout
    path.write_bytes(path.read_bytes().replace(b"Old", b"Odd"))
    assert "rewritten" in user.sync(path, "--redact").stdout


def test_side_files_go_up_once_and_links_stay_behind(user):
    path = user.write("a.jsonl", jsonl(*ClaudeSession().story()))
    first = user.write("a/tool-results/one.txt", b"one")
    first.with_name("link.txt").symlink_to(user.write("private", b"private"))
    assert "1 side file" in user.sync(path).stdout
    assert "up to date" in user.sync(path).stdout
    first.write_bytes(b"one, longer")
    user.write("a/tool-results/empty.txt", b"")
    assert "2 side files" in user.sync(path).stdout
    session = user.only_session()
    assert side_files(user, session) == {"one.txt": b"one, longer", "empty.txt": b""}
    assert user.transcript(session) == path.read_bytes()
    assert user.sessions()[0]["metadata"]["title"] == "Round the tax to cents"


def test_a_note_spares_rereading_until_it_the_file_or_the_server_is_in_doubt(user):
    claude = ClaudeSession()
    call, answer = claude.use("Edit", "tax.py")
    path = user.write(
        "a.jsonl", jsonl(claude.prompt("Go"), *[claude.reply("x" * 900_000)] * 5, call)
    )
    user.sync(path)
    (note,) = (user.home / ".cache/monotrunk/sent").iterdir()

    def used_the_note(record):
        with path.open("ab") as file:
            file.write(jsonl(record))
        user.sync(path)
        assert user.transcript(user.only_session()) == path.read_bytes()
        return user.sessions()[0]["metadata"]["transcript_sha256"] is None

    stale = note.read_bytes()
    assert used_the_note(answer)
    assert [op[1:] for op in user.file_ops(user.only_session())] == [("patch", "tax.py")]
    assert user.sessions()[0]["metadata"]["title"] == "Go"
    for content in (stale, note.read_bytes().replace(b'"Go"', b'"No"'), b"\xff"):
        note.write_bytes(content)
        assert not used_the_note(claude.reply("More"))
    assert used_the_note(claude.reply("More"))
    path.write_bytes(path.read_bytes().replace(b'"Go"', b'"No"'))
    assert not used_the_note(claude.reply("More"))


@pytest.mark.skipif(not SHARED.is_dir(), reason="The real transcripts are not here")
def test_real_transcripts_stay_as_they_are_and_their_readers_can_be_noted():
    redactor = Redactor()
    paths = [*SHARED.glob("transcripts/*.jsonl"), *SHARED.glob("agents/**/*.jsonl")]
    assert paths
    for path in paths:
        for line in path.read_bytes().splitlines(keepends=True):
            assert redactor.mask(line, Counter()) == line, path
        try:
            transcript = identify(path)
        except NotATranscript:  # Some samples were trimmed, or are known only by their folder.
            continue
        steady, noted = transcript.reader(), transcript.reader()
        with transcript.open() as stream:
            for record in records(stream):
                noted = reader_state.restored(json.loads(json.dumps(reader_state.saved(noted))))
                assert noted.read(record) == steady.read(record)
        assert noted.summary == steady.summary


def test_the_benchmark_row_runs(lab):
    bench = Bench(lab, Settings(0.1, 1, 1, None, "raw"))
    assert [result.ours > 0 for result in sync_row.measure(bench, 200_000)] == [True] * 3

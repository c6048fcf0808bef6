"""Gemini CLI, Copilot CLI, OpenCode and Cursor, from their files to what they mean."""

import codecs
import json
import re
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from monotrunk.client.formats import detect
from monotrunk.client.transcript_files import files_under, transcripts_in
from monotrunk.transcripts.formats.cursor import Cursor
from monotrunk.transcripts.formats.opencode import OpenCode
from monotrunk.transcripts.lines import records
from tests.transcripts.more_samples import (
    OpenCodeStore,
    Story,
    copilot,
    copilot_exit,
    copilot_story,
    cursor,
    cursor_story,
    gemini,
    gemini_call,
    gemini_header,
    gemini_story,
    lines_of,
)
from tests.transcripts.samples import jsonl
from tests.transcripts.test_formats import spoiled

TAX_EDIT = ("tax.py", (("added",),))
STORIES = [gemini_story, copilot_story, cursor_story]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.fixture
def store(tmp_path):
    store = OpenCodeStore(tmp_path / "a #1?" / "opencode.db")
    with closing(store.database):
        yield store


def test_gemini_counts_a_restated_message_once(tmp_path):
    story = Story(write(tmp_path / "g.jsonl", jsonl(*gemini_story("/w"))))
    assert story.transcript.is_plain and story.identity.directory == "/w"
    assert story.said("prompt") == ["Fix the tax", "A wrong turn"]
    assert (story.said("reply"), story.said("failure")) == (["On it"], ["No match"])
    assert story.said("note") == ["Conversation rewound", "Conversation compacted"]
    assert sum(each.undone_prompts for each in story.readings) == 1
    assert (story.touches, story.edits) == ([("write", "tax.py")], [TAX_EDIT])
    assert story.usage == (100, 40, 7)


def test_a_gemini_sub_agent_is_known_by_its_folder(tmp_path):
    write(tmp_path / "pay/.project_root", b"/w\n")
    lines = jsonl(gemini_header("/w", "child"), gemini("a", "user", "Look"))
    identity = Story(write(tmp_path / "pay/chats/g1/child.jsonl", lines)).identity
    assert (identity.parent, identity.relation, identity.directory) == ("g1", "sub-agent", "/w")


def test_a_rewritten_gemini_document_only_gains_lines(tmp_path):
    write(tmp_path / "projects.json", b'{"projects": {"/other": "other", "/w": "w"}}')
    path, earlier = tmp_path / "tmp/hash/chats/session-1.json", b""
    prompt, reply = gemini("a", "user", "Fix \ud83d"), gemini("b", "gemini", "On it", tokens=None)
    counted = reply | {"tokens": {"input": 9, "output": 1}}
    edit = gemini_call("replace", file_path="tax.py", old_string="", new_string="added")
    states = [
        [prompt],
        [prompt, reply],
        [prompt, counted],
        [prompt, counted | {"toolCalls": [edit | {"status": "executing"}]}],
        [prompt, counted | {"toolCalls": [edit]}],
    ]
    for step, messages in enumerate(states):
        document = gemini_header("/w") | {"lastUpdated": step, "messages": messages}
        write(path, json.dumps(document, indent=2 if step % 2 else None).encode() + b"\n")
        assert lines_of(path).startswith(earlier)
        earlier = lines_of(path)
    story = Story(path)
    assert (story.identity.directory, story.said("prompt")) == ("/w", ["Fix \ufffd"])
    assert (story.edits, story.usage) == ([TAX_EDIT], (9, 0, 1))

    assert list(files_under([tmp_path])) == [path]
    resumed = write(path.with_suffix(".jsonl"), b"")
    assert list(files_under([tmp_path])) == [resumed]


def test_copilot_tells_a_sub_agents_steps_from_the_persons(tmp_path):
    story = Story(write(tmp_path / "events.jsonl", jsonl(*copilot_story("/w"))))
    assert (story.said("prompt"), story.said("failure")) == (["Fix the tax"], ["Denied"])
    assert story.said("tool") == ["tax.py", "no.py", "new.py, old.py"]
    assert story.touches == [("patch", "tax.py"), ("write", "new.py"), ("delete", "old.py")]
    assert story.edits == [TAX_EDIT, ("new.py", (("fresh",),))]
    assert [(r.via, r.model) for r in story.readings if r.edits] == [
        ("", "gpt-5"),
        ("helper", "small"),
    ]
    assert (story.summary.model, story.usage) == ("gpt-5", (100, 40, 7))


@pytest.mark.parametrize("report", [(200, 50, 20), (300, 90, 27)], ids=["anew", "running"])
def test_copilots_usage_after_a_resume_is_right_either_way(tmp_path, report):
    resumed = [copilot("assistant.message", outputTokens=20), copilot_exit(*report)]
    path = write(tmp_path / "events.jsonl", jsonl(*copilot_story("/w"), *resumed))
    assert Story(path).usage == (300, 90, 27)


def cursor_file(home, directory, name, story):
    project = re.sub("[^A-Za-z0-9]+", "-", str(directory)).strip("-")
    return write(home / "projects" / project / "agent-transcripts" / name, jsonl(*story))


def test_cursors_place_travels_in_the_first_line(tmp_path):
    gone = "/home/dev/my.pay-v2"
    path = cursor_file(tmp_path, gone, "one/subagents/two.jsonl", cursor_story(gone))
    story = Story(path)
    assert (story.said("prompt"), story.said("reply")) == (["Fix the tax"], ["On it"])
    assert story.edits == [(f"{gone}/tax.py", (("added",),))]

    sent = write(tmp_path / "sent", lines_of(path))
    assert sent.read_bytes().partition(b"\n")[2] == path.read_bytes()
    _, identity = detect(lambda: sent.open("rb"))
    assert (identity.session, identity.parent, identity.directory) == ("two", "one", gone)


def test_cursors_directory_is_sought_on_disk_and_never_guessed(tmp_path):
    directory = tmp_path / "a-b"
    directory.mkdir()
    path = cursor_file(tmp_path, directory, "one.jsonl", cursor_story(directory)[:1])
    assert Story(path).identity.directory == str(directory)
    (tmp_path / "a/b").mkdir(parents=True)
    assert Story(path).identity.directory == ""
    write(path.parents[1] / ".workspace-trusted", b'{"workspacePath": "/told"}')
    assert Story(path).identity.directory == "/told"


def test_cursors_last_record_needs_no_line_feed_but_must_be_whole(tmp_path):
    content = jsonl(*cursor_story("/w"))
    whole = lines_of(write(tmp_path / "one.jsonl", content))
    assert lines_of(write(tmp_path / "one.jsonl", content[:-1])) == whole
    assert lines_of(write(tmp_path / "one.jsonl", content[:-2])) == whole[:-2]


def test_a_count_may_be_spelled_with_a_point_or_as_text(tmp_path):
    reply = gemini("a", "gemini", "", tokens={"input": 9.0, "cached": "4", "output": "n/a"})
    document = json.dumps(gemini_header("/w") | {"messages": [reply]})
    assert Story(write(tmp_path / "SESSION.JSON", document.encode())).usage == (9, 4, 0)


def test_opencodes_lines_only_grow_while_its_rows_change(store):
    store.session("s1", "/w")
    earlier = b""
    for _ in store.steps():
        assert lines_of(store.path).startswith(earlier)
        earlier = lines_of(store.path)
    story = Story(store.path)
    assert (story.said("prompt"), story.said("reply")) == (["Fix the tax"], ["On it"])
    assert story.said("decision") == ["Keep the old rate"]
    assert (story.touches, story.edits) == ([("patch", "tax.py")], [TAX_EDIT])
    assert (story.summary.model, story.usage) == ("gpt-5", (100, 40, 7))


def test_an_opencode_reply_cut_off_by_a_crash_holds_nothing_back(store):
    store.session("s1", "/w")
    store.message("m1", "assistant")
    store.part("p1", "tool", tool="write", state={"status": "running", "input": {"path": "a"}})
    store.message("m2", "user")
    store.part("p2", "text", text="Again")
    store.message("m3", "assistant")
    story = Story(store.path)
    assert (story.said("prompt"), story.touches) == (["Again"], [])


@pytest.mark.parametrize(
    ("written", "added"),
    [
        ("new", (("a = new",), ("  b(new)",))),
        ("new\n    a = new", (("    a = new",), ("      b(new)",))),
    ],
)
def test_opencodes_patch_gives_whole_lines_and_every_replacement(store, written, added):
    diff = "Index: f\n--- f\n+++ f\n@@ -1,3 +1,3 @@\n-a = old\n+a = new\n if a:\n+  b(new)\n"
    edit = {"filePath": "f", "oldString": "old", "newString": written, "replaceAll": True}
    store.session("o1", "/w")
    store.message("m1", "assistant", time={"completed": 3})
    state = {"status": "completed", "input": edit, "metadata": {"diff": diff}}
    store.part("p1", "tool", tool="edit", state=state)
    assert Story(store.path).edits == [("f", added)]


def test_an_opencode_fork_does_not_count_what_it_copied(store):
    store.story("s1", "/w")
    store.database.execute("UPDATE message SET data = json_set(data, '$.time.created', 5)")
    story = Story(store.path)
    assert (story.said("prompt"), story.edits, story.usage) == (["Fix the tax"], [], (0, 0, 0))


def test_one_opencode_session_is_read_alike_twice_and_stamped_by_itself(store):
    store.story("s1", "/w")
    store.story("s2", "/w")
    before = transcripts_in(store.path)
    with before[1].open() as first:
        content = first.read()
    store.message("m3", "user")
    with before[1].open() as second:
        assert second.read() == content
    after = transcripts_in(store.path)
    assert [a.stamp() == b.stamp() for a, b in zip(before, after, strict=True)] == [True, False]


@pytest.mark.parametrize("left", [("", "-wal", "-shm"), ("", "-wal"), ("",)], ids=repr)
def test_reading_opencode_changes_and_creates_no_file(store, tmp_path, left):
    store.story("s1", "/w")
    if left == ("",):
        store.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    folder = tmp_path / "left"
    folder.mkdir()
    for suffix in left:
        shutil.copy(f"{store.path}{suffix}", folder)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert Story(folder / "opencode.db").edits == [TAX_EDIT]
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_opencode_is_read_while_another_process_is_writing(store):
    store.story("s1", "/w")
    store.database.execute("BEGIN IMMEDIATE")
    store.part("p9", "text", text="Not committed")
    script = (
        "import pathlib, sys; from monotrunk.client.transcript_files import transcripts_in;"
        "sys.stdout.buffer.write(transcripts_in(pathlib.Path(sys.argv[1]))[0].open().read())"
    )
    lines = subprocess.check_output([sys.executable, "-c", script, store.path], timeout=60)
    assert b"Fix the tax" in lines and b"Not committed" not in lines
    store.database.execute("COMMIT")


@pytest.mark.parametrize("story", STORIES)
def test_crlf_a_byte_order_mark_and_blank_lines_change_nothing(tmp_path, story):
    content = jsonl(*story("/w"))
    clean = Story(write(tmp_path / "a/one.jsonl", content))
    untidy = codecs.BOM_UTF8 + b"\r\n" + content.replace(b"\n", b"\r\n\r\n")
    other = Story(write(tmp_path / "b/one.JSONL", untidy))
    assert (other.transcript.name, other.readings) == (clean.transcript.name, clean.readings)


@pytest.mark.parametrize("story", [*STORIES, None])
def test_a_value_of_the_wrong_type_stops_no_reader(tmp_path, store, story):
    store.story("s1", "/w")
    path = write(tmp_path / "one.jsonl", jsonl(*story("/w"))) if story else store.path
    [transcript] = transcripts_in(path)
    reader = transcript.reader()
    with transcript.open() as stream:
        for record in (changed for original in records(stream) for changed in spoiled(original)):
            identity = reader.identify([record], "a.jsonl")
            assert identity is None or isinstance(identity.session, str)
            assert all(isinstance(remark.text, str) for remark in reader.read(record).remarks)


@pytest.mark.parametrize(
    ("said", "time"),
    [
        ("Saturday, May 23, 2026, 10:15 AM (UTC+2)", "2026-05-23T08:15:00+00:00"),
        ("Tuesday, Aug 4, 2026, 3:28 PM (UTC-7)", "2026-08-04T22:28:00+00:00"),
        ("Monday, Jan 5, 2026, 12:00 AM (UTC+5:30)", "2026-01-04T18:30:00+00:00"),
        ("Monday, Jan 5, 2026, 9:00 AM (UTC)", "2026-01-05T09:00:00+00:00"),
        ("Monday, Jan 35, 2026, 9:00 AM (UTC)", None),
        ("Monday", None),
    ],
)
def test_a_cursor_prompt_has_the_time_that_stands_before_it(said, time):
    text = f"<timestamp>{said}</timestamp>\n<user_query>\nFix the tax\n</user_query>"
    reading = Cursor().read(cursor("user", text))
    assert (reading.time and reading.time.isoformat()) == time
    assert [remark.text for remark in reading.remarks] == ["Fix the tax"]


@pytest.mark.parametrize("time", [1706459830000, 1706459830000.0, "1706459830000", 1706459830])
def test_opencode_times_in_any_spelling(time):
    reading = OpenCode().read({"type": "opencode.session", "time_created": time})
    assert reading.time.isoformat() == "2024-01-28T16:37:10+00:00"


@pytest.mark.parametrize("time", [1706459830.25, 1706459830250.1])
def test_an_opencode_time_may_have_a_fraction(time):
    reading = OpenCode().read({"type": "opencode.session", "time_created": time})
    assert reading.time.isoformat() == "2024-01-28T16:37:10.250000+00:00"


def test_opencode_tells_bookkeeping_from_what_it_does_not_know():
    parts = [{"type": "opencode.part", "data": {"type": kind}} for kind in ("step-start", "TEXT")]
    message = {"type": "opencode.message", "data": {"role": "User"}}
    kinds = [OpenCode().read(line).kind for line in [*parts, message]]
    assert kinds == ["system", "unknown", "unknown"]

"""`why`, `blame`, `capture search` and `capture usage`, in real clones of a real server."""

import json
import uuid
from pathlib import Path

import pytest

from monotrunk.client.provenance import api
from tests.client.shell import Account
from tests.support import INGEST_TOKEN, PUSH_TOKEN
from tests.support.indexing import await_index
from tests.transcripts.samples import (
    ClaudeSession,
    codex,
    codex_header,
    codex_output,
    codex_patch,
    jsonl,
)

TAX = [
    "def tax_of(amount, rate):",
    "    return round(amount * rate, 2)",
    "def total_of(amount, rate):",
    "    return amount + tax_of(amount, rate)",
    "MAINTAINER = 'the billing team'",
]
PROMPTS = ["Round the tax to cents"] * 2 + ["Add a gross total"] * 2 + ["unattributed"]
# Just after the samples' own time.
DATES = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-02T04:00:00Z")
CLAUDE_RECORDING = Path(__file__).parents[3] / "shared/transcripts/claude-1.0.111-edits.jsonl"


def text(lines, ending="\n"):
    return "".join(line + ending for line in lines)


class Project:
    """A directory on the server whose src/tax.py two agents and nobody known have written."""

    def __init__(self, server, home, written=True):
        self.server, self.account = server, Account(home)
        self.account.git.environment |= DATES
        self.name = uuid.uuid4().hex[:8]
        self.repo = f"/project/{self.name}"
        self.environment = {
            "MONOTRUNK_SERVER": server.url,
            "MONOTRUNK_INGEST_TOKEN": INGEST_TOKEN,
            "TZ": "UTC",
        }
        self.git = self.clone()
        if written:
            self._write()

    def _write(self):
        claude, added = ClaudeSession(self.git.path), [f"+{line}" for line in TAX[2:4]]
        usage = {"input_tokens": 1200, "output_tokens": 34}
        self.first = self.push({"src/tax.py": text(TAX[:2])}, "Round the tax")
        self.second = self.push({"src/tax.py": text(TAX)}, "Add totals")
        self.claude = self.upload(
            claude.prompt("Look around"),
            claude.reply("An earlier answer."),
            claude.prompt(PROMPTS[0]),
            claude.reply("I will use the built-in rounding.", id="m", usage=usage),
            claude.call("w", "Write", file_path="src/tax.py", content=text(TAX[:2])),
            claude.answer("w"),
            claude.reply("It now rounds to cents."),
            claude.prompt("Thanks"),
            claude.reply("A later answer."),
        )
        self.codex = self.upload(
            codex_header(self.git.path),
            codex("turn_context", model="gpt-5.5"),
            codex("event_msg", type="user_message", message=PROMPTS[2]),
            codex_patch("p", "*** Update File: src/tax.py", "@@", f" {TAX[1]}", *added),
            codex_output("p"),
        )

    def clone(self, path=None, *options):
        url = self.server.url.replace("//", f"//git:{PUSH_TOKEN}@") + (path or self.repo)
        clone = self.account.git.clone(url, uuid.uuid4().hex[:8], *options)
        clone.environment |= DATES
        return clone

    def push(self, files, message="Change", git=None):
        git = git or self.git
        commit = git.commit(files, message)
        git("push", "origin", "HEAD:main")
        return commit

    def upload(self, *records):
        file = self.account.home / f"{uuid.uuid4().hex}.jsonl"
        file.write_bytes(jsonl(*records))
        self.run("capture", "sync", "--repo", self.repo, file)
        await_index(self.server.client(INGEST_TOKEN))
        return self.json("capture", "list", "--path", self.repo)[0]["capture_id"]

    def run(self, *arguments, **options):
        return self.account.run(*arguments, **(self.environment | options))

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def blame(self, file):
        """Each line's prompt, or else its state."""
        ranges = self.json("blame", file)["ranges"]
        return [prompt_or_state(each) for each in ranges for _ in each["lines"]]

    def why(self, place):
        return prompt_or_state(self.json("why", place))


def prompt_or_state(found):
    return found["source"]["prompt"]["text"] if found["source"] else found["state"]


def rows(output):
    return [line.rstrip() for line in output.splitlines()]


@pytest.fixture(scope="module")
def project(server, tmp_path_factory):
    return Project(server, tmp_path_factory.mktemp("why"))


@pytest.fixture
def clone(project, monkeypatch):
    clone = project.clone()
    monkeypatch.chdir(clone.path)
    return clone


@pytest.fixture
def own(server, tmp_path, monkeypatch):
    """For a test that pushes."""

    def make(**options):
        project = Project(server, tmp_path, **options)
        monkeypatch.chdir(project.git.path)
        return project

    return make


def test_why_tells_the_story_of_a_line(project, clone):
    result = project.run("why", "src/tax.py:2")
    shown = [row.partition(", 2026-01-0")[0] for row in rows(result.stdout)]
    show, whole = f"monotrunk capture show {project.claude}", f"monotrunk why {project.first[:8]}"
    assert shown == [
        *("src/tax.py:2  return round(amount * rate, 2)", ""),
        *(f"Commit   {project.first[:8]}  Round the tax", "         Test", ""),
        f"Session  {project.claude}  Look around",
        *("         agent with claude-code (claude-sonnet-4-6)", ""),
        *("Prompt   Round the tax to cents", ""),
        *("Agent    I will use the built-in rounding.", ""),
        "Edit     src/tax.py (Write)",
        *(f"           + {TAX[0]}", f"         > + {TAX[1]}", ""),
        *("Agent    It now rounds to cents.", ""),
        f"More     {show}   the whole session",
        f"         {whole.ljust(len(show))}   the whole commit",
    ]
    assert result.stderr == ""
    found = project.json("why", "src/tax.py:4:9:")
    assert (found["path"], found["text"]) == (f"{project.repo}/src/tax.py", TAX[3])
    assert (found["commit"]["id"], found["title"]) == (project.second, PROMPTS[2])
    assert (found["source"]["agent"], found["around"]["call"]["tool"]) == ("codex", "apply_patch")


def test_a_line_without_a_match_is_unattributed(project, clone):
    shown = project.run("why", "src/tax.py:5").stdout
    assert "Add totals" in shown and "Unattributed" in shown and "human" not in shown.lower()


def test_blame_gives_each_line_its_agent_and_session(project, clone):
    shown = [" ".join(row.split()) for row in rows(project.run("blame", "src/tax.py").stdout)]
    assert shown[1:5:2] + shown[4:] == [
        f"{project.first[:8]} claude-code #{project.claude} 2 {TAX[1].strip()}",
        f"{project.second[:8]} codex #{project.codex} 4 {TAX[3].strip()}",
        *(f"{project.second[:8]} unattributed 5 {TAX[4]}", ""),
        f"Session {project.claude} agent with claude-code (claude-sonnet-4-6)",
        *(f"1-2 {PROMPTS[0]}", ""),
        *(f"Session {project.codex} agent with codex (gpt-5.5)", f"3-4 {PROMPTS[2]}"),
    ]


def test_why_sums_up_a_commit(project, clone):
    shown = project.run("why", "HEAD").stdout
    assert "3 lines added, 2 of them from 1 session" in shown
    assert f"Prompt   {PROMPTS[2]}\n           src/tax.py:3-4" in shown
    assert "1 line unattributed\n           src/tax.py:5" in shown
    (share,) = project.json("why", project.first[:7])["sessions"]
    assert (share["capture_id"], share["lines"], share["title"]) == (
        project.claude,
        2,
        "Look around",
    )


@pytest.mark.parametrize(("start", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_local_changes_shift_nothing(project, clone, start, ending):
    file = clone.path / "src/tax.py"
    clone("config", "blame.ignoreRevsFile", "missing")
    clone.commit({"src/tax.py": text([TAX[0], "    # unpushed", *TAX[1:]])})
    for number in range(4):
        unpushed = clone.commit({"other": str(number)})
    lines = [TAX[0], "    # unpushed", TAX[1], "# staged", *TAX[2:]]
    file.write_text(text(lines))
    clone("add", "--all")
    file.write_bytes((start + text([*lines[:4], "# loose", *lines[4:]], ending)).encode())
    expected = [PROMPTS[0], "not_pushed", PROMPTS[1], *["not_committed"] * 2, *PROMPTS[2:]]
    assert project.blame("src/tax.py") == expected
    assert [project.why(f"src/tax.py:{line}") for line in (1, 6)] == [PROMPTS[0], PROMPTS[2]]
    assert "Not pushed yet" in project.run("why", "src/tax.py:2").stdout
    assert "Not committed yet" in project.run("why", "src/tax.py:4").stdout
    assert "not pushed yet" in project.run("why", unpushed, status=1).stderr


def test_a_checkout_with_crlf(project):
    clone = project.clone(None, "--config", "core.autocrlf=true")
    assert b"\r\n" in (clone.path / "src/tax.py").read_bytes()
    assert project.blame(clone.path / "src/tax.py") == PROMPTS


def test_wherever_it_is_asked_from(project, clone, monkeypatch):
    clone("worktree", "add", "--detach", "../tree", "HEAD~")
    (clone.path / "link.py").symlink_to("src/tax.py")
    monkeypatch.chdir(clone.path / "src")
    assert project.blame("../../tree/src/tax.py") == PROMPTS[:2]
    for file in (
        "tax.py",
        "../link.py",
        project.clone(f"{project.repo}/src").path / "tax.py",
        project.clone("/project").path / project.name / "src/tax.py",
        project.clone(None, "--depth=1").path / "src/tax.py",
        f"{project.repo}/src/tax.py",
    ):
        assert project.blame(file) == PROMPTS, file


def test_a_renamed_file(own):
    project, name = own(), 'src/-税 "due" *.py'
    project.git("mv", "src/tax.py", name)
    assert project.blame(name) == PROMPTS
    project.git.commit({})
    assert project.blame(name) == PROMPTS
    project.git("push", "origin", "HEAD:main")
    assert project.blame(name) == PROMPTS
    project.git("mv", name, "again.py")
    assert project.why("again.py:3") == PROMPTS[2]


def test_lines_that_landed_in_another_commit_or_came_by_a_merge(own):
    project = own()
    behind = project.clone()
    behind("reset", "--hard", project.first)
    behind.commit({"src/tax.py": text([*TAX[:4], "# mine"])}, "Before the squash")
    assert project.blame(behind.path / "src/tax.py") == [*PROMPTS[:4], "not_pushed"]
    found = project.json("why", f"{behind.path}/src/tax.py:3")
    assert found["commit"]["id"] == project.second

    behind("reset", "--hard", project.first)
    behind.commit({"src/tax.py": text(["# mine", *TAX[:2]])})
    behind("merge", "--no-edit", project.second)
    assert project.blame(behind.path / "src/tax.py") == ["not_pushed", *PROMPTS]


def test_a_clone_that_has_pushed_nothing(own):
    project = own(written=False)
    Path("new.py").write_text("one\n")
    Path("empty.py").touch()
    assert "does not track" in project.run("why", "new.py:1").stdout
    project.git.commit({})
    assert (project.blame("new.py"), project.blame("empty.py")) == (["not_pushed"], [])
    Path("newer.py").write_text("one\n")
    assert project.why("newer.py:1") == "not_committed"


def test_a_sub_agents_edit_leads_to_the_persons_prompt_and_its_own_words(own):
    project = own(written=False)
    parent = ClaudeSession(project.git.path)
    child = ClaudeSession(project.git.path, parent.id, isSidechain=True, agentId="a1")
    project.push({"tax.py": text(TAX[:2])})
    top = project.upload(parent.prompt("Delegate the tax"), parent.reply("Delegating."))
    below = project.upload(
        child.prompt("Write tax.py"),
        child.call("q", "AskUserQuestion"),
        child.answer("q", "Two decimals"),
        child.reply("Writing it myself."),
        child.call("w", "Write", file_path="tax.py", content=text(TAX[:2])),
        child.answer("w"),
    )
    shown = project.run("why", "tax.py:1").stdout
    assert "Prompt   Delegate the tax\n\nThen     Two decimals\n\nAgent    Writing it" in shown
    assert f"capture show {top} " in shown and f"capture show {below} " in shown


def test_the_server_and_token_come_from_the_files_clone(project, issue, monkeypatch):
    monkeypatch.chdir(project.account.home)
    for sessions, expected in (("all", PROMPTS[0]), ("own", "unattributed")):
        token = issue("reader", sessions=sessions)
        clone = project.clone()
        url = project.server.url.replace("//", f"//git:{token}@") + project.repo
        clone("remote", "set-url", "origin", url)
        shown = project.account.run("why", "--json", f"{clone.path.name}/src/tax.py:1").stdout
        assert prompt_or_state(json.loads(shown)) == expected


@pytest.mark.parametrize(
    ("subject", "message"),
    [
        ("src/tax.py:6", "has 5 lines, and no line 6"),
        ("src/tax.py:0", "no line 0"),
        ("src/tax.py", "Give a line"),
        ("src:1", "is a directory"),
        ("none.py:1", "no file none.py"),
        ("/project/none/a.py:1", "here or on the server"),
        ("binary:1", "is a binary file"),
        ("../outside:1", "in no Git clone"),
        ("foreign/a:1", "has no remote on"),
        ("HEAD^{tree}", "neither FILE:LINE nor a commit"),
        ("--all", "neither FILE:LINE nor a commit"),
        ("f" * 40, "has no commit ffffffff"),
    ],
)
def test_what_cannot_be_answered_is_explained(project, clone, subject, message):
    Path("binary").write_bytes(b"a\0")
    Path("../outside").write_text("one\n")
    clone.init("foreign").commit({"a": "one\n"})
    assert message in project.run("why", "--", subject, status=1).stderr


def test_an_index_that_is_behind_is_waited_for_and_then_named(project, clone, monkeypatch):
    monkeypatch.setattr(api, "INDEX_WAIT_SECONDS", 0.3)
    project.server.sql(
        "INSERT INTO agent_capture_index_request (deployment_id, tenant_id, capture_id, due_at)"
        " VALUES ('default', 'default', $1, now() + interval '1 hour')",
        project.codex,
    )
    try:
        result = project.run("why", "src/tax.py:1")
    finally:
        project.server.sql(
            "DELETE FROM agent_capture_index_request WHERE capture_id = $1", project.codex
        )
    assert PROMPTS[0] in result.stdout
    assert "still indexing 1 session," in result.stderr


def test_search(project):
    def search(*arguments):
        return project.json("capture", "search", "--path", project.repo, *arguments)

    assert [hit["role"] for hit in search("cents")["items"]] == ["reply", "prompt"]
    assert [hit["role"] for hit in search("cents", "--role", "prompt")["items"]] == ["prompt"]
    assert [hit["agent"] for hit in search("src/tax.py", "--agent=codex")["items"]] == ["codex"]
    assert search('"cents to"')["items"] == search("cents", "--since=2030-01-01")["items"] == []
    first = search("to", "cents", "--limit=1")
    second = search("to", "cents", "--cursor", first["next_cursor"])
    assert first["items"] + second["items"] == search("to cents")["items"]

    heading, *hits = rows(project.run("capture", "search", "--path", project.repo, "cents").stdout)
    assert heading.startswith(f"{project.claude}  Look around  agent, claude-code, 2026-01-0")
    assert hits == ["  reply     It now rounds to cents.", f"  prompt    {PROMPTS[0]}"]
    assert "Nothing matches" in project.run("capture", "search", project.name[::-1]).stderr


def test_usage(project):
    arguments = "capture", "usage", "--path", project.repo, "--by", "agent"
    assert [row.split() for row in rows(project.run(*arguments).stdout)[1:]] == [
        ["claude-code", "1", "1,200", "0", "34", "2", "2"],
        ["codex", "1", "0", "0", "0", "2", "2"],
        ["In", "all", "1,200", "0", "34", "4", "4"],
    ]
    assert [row["key"] for row in project.json(*arguments)["items"]] == ["claude-code", "codex"]


def test_no_text_acts_on_the_terminal(own):
    project, odd = own(written=False), "[bold]odd[/x] \x1b]0;title\x07 \x9b2J \u202e \x08"
    claude, name = ClaudeSession(project.git.path), "a\u202e.py"
    content = text([f"first = '{odd}'", f"second = '{odd}'"])
    project.push({name: content}, odd)
    project.upload(
        claude.prompt(odd),
        claude.reply(odd, model=odd, id="m", usage={"input_tokens": 1}),
        claude.call("w", "Write", file_path=name, content=content),
        claude.answer("w"),
    )
    for command in (
        ["why", f"{name}:1"],
        ["why", "HEAD"],
        ["blame", name],
        ["capture", "search", "odd", "--path", project.repo],
        ["capture", "usage", "--by=model", "--path", project.repo],
    ):
        shown = project.run(*command).stdout
        assert "[bold]odd[/x] \\x1b]0;title\\x07" in shown
        assert (shown + project.run(*command, "--json").stdout).replace("\n", "").isprintable()


@pytest.mark.skipif(not CLAUDE_RECORDING.exists(), reason="the recordings are not here")
def test_a_recorded_session(own):
    project = own(written=False)
    records = [json.loads(line) for line in CLAUDE_RECORDING.read_text().splitlines()]
    results = [
        each["toolUseResult"]
        for each in records
        if "structuredPatch" in each.get("toolUseResult", "")
    ]
    edit, name = results[0], "src/app/globals.css"
    project.git.environment |= dict.fromkeys(DATES, records[-1]["timestamp"])
    project.push({name: edit["originalFile"]})
    project.push({name: edit["originalFile"].replace(edit["oldString"], edit["newString"])})
    project.upload(*records)
    found = project.json("why", f"{name}:8")
    assert found["text"] == "  --green: #7cff7c;"
    assert f"+{found['text']}\n" in found["around"]["diff"]["text"]
    assert found["around"]["before"]["text"] and found["source"]["prompt"]["text"]

"""Each path is filed under the clone or worktree that holds it, or held it."""

import json
import shutil

import pytest

from monotrunk.transcripts.places import Places
from tests.transcripts.samples import ClaudeSession, codex_changes, codex_header, jsonl


@pytest.fixture
def make_clone(user, git):
    def make_clone(name, repo=None, remote=None):
        clone = git.init(name)
        clone.commit({"lib/a.py": "a\n"})
        clone("remote", "add", "origin", remote or user.server.git_url(repo or user.repo))
        return clone

    return make_clone


@pytest.fixture
def clone(make_clone):
    return make_clone("pay")


def add_worktree(clone, path):
    clone("worktree", "add", "--quiet", "--detach", path)
    return path


def edits(claude, *paths):
    lines = [claude.prompt("Go")]
    for path in map(str, paths):
        lines += [claude.call(path, "Edit", file_path=path), claude.answer(path)]
    return lines


def save(user, lines, name="a"):
    return user.write(f"claude/projects/p/{name}.jsonl", jsonl(*lines))


def files(user, repo=None):
    items = user.items(user.only_session(repo), "file-ops")
    return [f"{item['repo']}:{item['path']}" if "repo" in item else item["path"] for item in items]


def found_by(user, file):
    return [
        each["capture_id"] for each in json.loads(user.run("list", "--json", "--file", file).stdout)
    ]


def test_nested_and_later_worktrees_and_the_server_can_map_them_too(user, clone, make_clone):
    worktrees = [".claude/worktrees/topic", ".claude/worktrees/feature/x", "odd/place", "../beside"]
    paths = [add_worktree(clone, clone.path / each) / "lib/a.py" for each in worktrees]
    foreign = make_clone("pay/vendor", remote="https://example.com/v").path / "lib/a.py"
    save(user, edits(ClaudeSession(clone.path / "lib"), *paths, foreign))
    user.run("sync")

    assert files(user) == ["lib/a.py"] * 4
    places = Places.from_metadata(user.sessions()[0]["metadata"])
    assert {places.locate("", str(path)).monorepo_path for path in paths} == {
        f"{user.repo}/lib/a.py"
    }
    assert places.locate("", str(foreign)) is None


@pytest.mark.parametrize(
    "place",
    [
        "pay/.claude/worktrees/topic",
        "pay/.gemini/worktrees/topic",
        "pay/.worktrees/topic",
        "pay.worktrees/topic",
        "copilot-worktrees/pay/topic",
        "home/.codex/worktrees/44be/pay",
        "home/.cursor/worktrees/pay/abc",
        "home/.local/share/opencode/worktree/6f72e1/topic",
    ],
)
def test_a_removed_worktree_is_recognized_in_an_agents_usual_place(user, git, clone, place):
    (clone.path / ".git/opencode").write_text("6f72e1" + "0" * 34)
    worktree = add_worktree(clone, git.path / place)
    clone("worktree", "remove", worktree)
    save(user, edits(ClaudeSession(worktree / "lib"), "a.py", "../b.py"))
    save(user, edits(ClaudeSession(clone.path)), "other")
    user.run("sync")
    assert len(found_by(user, f"{user.repo}/lib/a.py") + found_by(user, f"{user.repo}/b.py")) == 2


@pytest.mark.parametrize("place", ["pay/odd/place", "beside"])
def test_a_deleted_worktree_is_recognized_by_gits_record(user, git, clone, place):
    worktree = add_worktree(clone, git.path / place)
    shutil.rmtree(worktree)
    save(user, edits(ClaudeSession(worktree), "lib/a.py"))
    user.run("sync")
    assert files(user) == ["lib/a.py"]


def test_a_name_that_two_clones_share_is_no_evidence(user, git, clone, make_clone):
    other = make_clone("elsewhere/pay", remote="https://example.com/pay")
    save(user, edits(ClaudeSession(git.path / ".cursor/worktrees/pay/abc"), "a.py"))
    save(user, edits(ClaudeSession(clone.path)), "ours")
    save(user, edits(ClaudeSession(other.path)), "theirs")
    assert "1 session from a directory that is gone" in user.run("sync").stdout
    assert files(user) == []


def test_the_remote_that_codex_noted_decides(user, git, clone):
    for name, remote in {
        "ours": user.server.git_url(user.repo),
        "theirs": "https://x.invalid/",
    }.items():
        worktree = git.path / f".codex/worktrees/{name}/pay"
        header = codex_header(worktree / "lib", git={"repository_url": remote})
        save(user, [header, codex_changes("c", {f"{name}.py": {"type": "add"}})], name)
    save(user, edits(ClaudeSession(clone.path)), "hint")
    user.run("sync")
    assert [len(found_by(user, f"{user.repo}/lib/{n}.py")) for n in ("ours", "theirs")] == [1, 0]


def test_a_deleted_repository_from_elsewhere_is_not_taken_for_the_clone_around_it(user, clone):
    clone("remote", "add", "mirror", "https://x.invalid/pay")
    for name in ("pay", "vendor"):
        remote = {"repository_url": f"https://x.invalid/{name}"}
        header = codex_header(clone.path / name, git=remote)
        save(user, [header, codex_changes("c", {"a.py": {"type": "add"}})], name)
    assert "Skipped 1 session" in user.run("sync").stdout
    assert files(user) == ["pay/a.py"]


@pytest.mark.parametrize("starts_there", [True, False])
@pytest.mark.parametrize("place", ["pay/odd/place", "far/away"])
def test_a_later_run_keeps_what_an_earlier_one_knew(user, git, clone, place, starts_there):
    worktree = add_worktree(clone, git.path / place)
    claude = ClaudeSession(worktree if starts_there else clone.path)
    lines = edits(claude, worktree / "a.py", worktree / "b.py")
    save(user, lines[:3])
    user.run("sync")
    clone("worktree", "remove", worktree)
    save(user, lines)
    user.run("sync")
    assert files(user) == ["a.py", "b.py"]
    assert "up to date" in user.run("sync").stdout


def test_a_session_sent_with_repo_is_not_continued_without(user):
    lines = edits(ClaudeSession("/no/such/place"), "a.py", "b.py")
    user.sync(save(user, lines[:3]))
    save(user, lines)
    assert "Skipped 1 session" in user.run("sync").stdout
    assert files(user) == ["a.py"]


def test_a_session_is_found_by_a_file_of_another_clone_if_its_token_covers_it(
    user, clone, make_clone, issue
):
    two, hidden = f"{user.repo}-two", f"{user.repo}-hidden"
    others = [
        make_clone(name, repo).path / "lib/a.py" for name, repo in [("2", two), ("3", hidden)]
    ]
    below = make_clone("4", f"{user.repo}/sub").path / "c.py"
    save(user, edits(ClaudeSession(clone.path), "b.py", *others, below))
    user.environment["MONOTRUNK_INGEST_TOKEN"] = token = issue(
        "dev", read=[user.repo, f"{two}/lib"]
    )
    user.api = user.server.client(token, "/api/v1/agent-capture")
    user.run("sync")

    session = user.only_session()
    assert files(user) == ["b.py", f"{two}:lib/a.py", "sub/c.py"]
    assert found_by(user, f"{user.repo}/b.py") == found_by(user, f"{two}/lib/a.py") == [session]
    assert f"{two}/lib/a.py" in user.run("show", session).stdout


def test_a_session_above_its_clones_stays_with_the_first_and_so_does_its_sub_agent(
    user, git, clone, make_clone
):
    two = f"{user.repo}-two"
    make_clone("two", two)
    claude = ClaudeSession(git.path)
    lines = edits(claude, "notes.md", "pay/a.py", "two/b.py", "two/c.py")
    save(user, lines[:-2])
    user.run("sync")
    shutil.rmtree(clone.path)
    save(user, lines)
    user.run("sync")
    assert (files(user), user.sessions(two)) == (["a.py", f"{two}:b.py", f"{two}:c.py"], [])

    child = ClaudeSession(git.path, claude.id, agentId="a1", isSidechain=True)
    user.run("sync", save(user, edits(child, "two/d.py"), "agent-a1"))
    assert (len(user.sessions()), user.sessions(two)) == (2, [])


def test_a_skipped_session_is_named_on_request_with_its_reason(user, git, clone, make_clone):
    foreign = make_clone("foreign", remote="https://example.com/x")
    (git.path / "plain").mkdir()
    reasons = {"foreign": "no remote on this server", "plain": "in no clone", "gone": "is gone"}
    for name in reasons:
        save(user, edits(ClaudeSession(git.path / name), clone.path / "a.py"), name)
    assert str(foreign.path) not in user.run("sync").stdout
    lines = user.run("sync", "--show-skipped").stdout.splitlines()
    for name, reason in reasons.items():
        assert [reason in line for line in lines if f"{name}.jsonl" in line] == [True]
    assert user.sessions() == []


def test_a_clone_of_another_user_is_skipped_for_that_reason(user, clone):
    save(user, edits(ClaudeSession(clone.path), "a.py"))
    output = user.run("sync", GIT_TEST_ASSUME_DIFFERENT_OWNER="1").stdout
    assert ("safe.directory" in output, "outside" in output) == (True, False)


def test_one_file_in_two_spellings(user):
    user.sync(save(user, edits(ClaudeSession("d:\\w"), "D:\\w\\src\\b.py")))
    assert files(user) == ["src/b.py"]


@pytest.mark.parametrize("line_by_line", [True, False])
def test_operations_that_the_first_release_filed_otherwise_stand(user, clone, line_by_line):
    """It was killed before its checkpoint, so the same lines are sent again under the same ids."""
    claude = ClaudeSession(clone.path)
    old_path = ".claude/worktrees/topic/a.py"
    lines = [*edits(claude, old_path), claude.reply("x" * (256 << 10)), *claude.use("Edit", "b.py")]
    user.sync(save(user, lines[:2]))
    session, uid = user.only_session(), f"0:{len(jsonl(*lines[:2]))}"
    # The event is taken from a copy of the session, so that it is just what the client sends.
    user.run("sync", "--repo", f"{user.repo}-copy", save(user, lines))
    event = user.items(user.only_session(f"{user.repo}-copy"), "events")[2]
    fields = ("event_uid", "event_kind", "native_id", "payload")
    ops = [{"source_event_uid": uid, "op": "patch", "path": old_path}]
    batches = {"0:window:0": [], f"{uid}:0": ops} if line_by_line else {"0:window:0": ops}
    requests = [("events", {"batch_id": "old", "events": [{k: event[k] for k in fields}]})]
    requests += [("file-ops", {"batch_id": key, "ops": ops}) for key, ops in batches.items()]
    for route, body in requests:
        user.api.post(f"/sessions/{session}/{route}:batch", json=body).raise_for_status()

    user.run("sync")
    assert files(user) == [old_path, "b.py"]

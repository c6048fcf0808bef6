"""From a line to its prompt, whatever happened to the commit on the way."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from tests.provenance.accuracy.agents.cursor import Cursor
from tests.provenance.accuracy.agents.session import FileEdit, numbered
from tests.provenance.accuracy.clones import Clock
from tests.provenance.accuracy.delivery import sync
from tests.provenance.team import CLONE, MONDAY, Project, function, settle
from tests.support import INGEST_TOKEN, PUSH_TOKEN
from tests.transcripts.samples import jsonl

TAX, FEE, OWN = function("tax"), function("fee"), function("by_hand")
DAY = 24 * 60


def written(project, prompt="Add the tax", file="tax.py", text=TAX, minute=0):
    return project.session().prompt(minute, prompt).edit(minute + 1, file, text)


@pytest.mark.parametrize("is_late", [False, True])
def test_a_line_leads_to_its_prompt_whichever_came_first(server, project, is_late):
    session = written(project).prompt(2, "Now the fee").edit(3, "tax.py", TAX + "\n" + FEE, TAX)
    if not is_late:
        session.upload(server)
    commit = project.land(10, {"tax.py": TAX + "\n" + FEE + OWN})
    if is_late:
        assert project.prompts("tax.py") == [None] * 13
        session.upload(server)

    assert project.prompts("tax.py") == ["Add the tax"] * 4 + ["Now the fee"] * 5 + [None] * 4
    assert project.sources("tax.py")[0] == {
        "capture_id": session.capture_id,
        "session": session.name,
        "owner": "agent",
        "agent": "claude-code",
        "model": "claude-sonnet-4-6",
        "event_uid": "0:2",
        "turn": 4,
        "prompt": {"event_uid": "0:0", "turn": 1, "text": "Add the tax", "truncated": False},
        "via": None,
        "via_capture_id": None,
    }
    answer = project.get("/provenance/commit", path=project.path, rev=commit)
    assert (answer["added_lines"], answer["attributed_lines"]) == (13, 9)
    share = {"capture_id": session.capture_id, "session": session.name, "lines": 9}
    assert answer["sessions"] == [share]
    landed = project.get(f"/provenance/sessions/{session.capture_id}")["items"]
    assert [(each["commit"]["id"], each["lines"]) for each in landed] == [(commit, 9)]


def test_a_commit_by_the_api_is_matched_by_its_own_times(server, project):
    project.land(0, {"own.py": OWN})
    entry = {"is_directory": False, "path": project.path, "name": "tax.py", "content": TAX + FEE}
    server.client(PUSH_TOKEN).post("/api/v1/create-entry", json=entry).raise_for_status()
    settle(project.api)
    now = (datetime.now(UTC) - MONDAY) / timedelta(minutes=1)
    written(project, minute=now - DAY).edit(now + 5, "tax.py", TAX + FEE, TAX).upload(server)
    assert project.prompts("tax.py") == ["Add the tax"] * 4 + [None] * 4


def test_the_trace_names_ranges_and_no_prompt(server, project):
    session = written(project).upload(server)
    commit = project.land(10, {"tax.py": OWN + TAX, "own.py": OWN})
    trace = project.get("/provenance/trace", path=project.path)
    assert trace["vcs"] == {"type": "git", "revision": commit}
    conversation = {
        "url": f"{server.url}/api/v1/agent-capture/sessions/{session.capture_id}/turns",
        "contributor": {"type": "ai", "model_id": "anthropic/claude-sonnet-4-6"},
        "ranges": [{"start_line": 5, "end_line": 8}],
    }
    assert trace["files"] == [{"path": "tax.py", "conversations": [conversation]}]


def test_every_directorys_clone_gives_the_same_answer(server, project, git):
    written(project, file="src/tax.py").upload(server)
    project.commit(10, {"src/tax.py": TAX})
    project.land(11, {"src/tax.py": TAX + OWN})
    for number, directory in enumerate(["/", "/project", project.path, f"{project.path}/src"]):
        head = git.clone(server.git_url(directory), f"clone-{number}").head()
        assert project.prompts("src/tax.py", rev=head) == ["Add the tax"] * 4 + [None] * 4


def test_a_commit_that_is_also_pushed_elsewhere_keeps_its_prompts(server, project):
    written(project).upload(server)
    project.land(10, {"tax.py": TAX})
    project.git("push", server.git_url(f"{project.path}-twin"), "main")
    assert project.prompts(f"{project.path}-twin/tax.py") == ["Add the tax"] * 4


def test_a_moved_directory_keeps_its_prompts(server, project, git):
    written(project, file="src/tax.py").upload(server)
    project.land(10, {"src/tax.py": TAX, "README.md": "Pay\n"})
    target = f"/doc/{project.path[-8:]}"
    move = {"op": "move", "path": f"{project.path}/src", "to": target}
    body = {"message": "Move", "changes": [move]}
    server.client(PUSH_TOKEN).post("/api/v1/commit", json=body).raise_for_status()
    for number, directory in enumerate(["/", "/doc", target]):
        head = git.clone(server.git_url(directory), f"clone-{number}").head()
        assert project.prompts(f"{target}/tax.py", rev=head) == ["Add the tax"] * 4


def test_a_later_formatter_or_move_keeps_the_prompt_and_is_nobodys_work(server, project):
    written(project).upload(server)
    project.land(10, {"tax.py": TAX + OWN})
    wrapped = TAX.replace("'", '"').replace("(amount, rate)", "(\n    amount,\n    rate,\n)")
    formatting = project.land(30 * DAY, {"tax.py": (wrapped + OWN).replace("    ", "\t")})
    assert project.prompts("tax.py") == ["Add the tax"] * 7 + [None] * 4
    assert project.get("/provenance/commit", path=project.path, rev=formatting)["sessions"] == []

    project.land(60 * DAY, {"tax.py": OWN, "rates.py": FEE * 3 + wrapped})
    assert project.prompts("rates.py") == [None] * 12 + ["Add the tax"] * 7


def test_lines_keep_their_prompt_when_they_move_long_after_every_edit(server, project):
    written(project, file="src/tax.py").upload(server)
    project.land(10, {"src/tax.py": TAX + OWN})
    project.commit(9 * DAY, {"src/tax.py": OWN, "src/moved.py": TAX})
    project.land(9 * DAY + 1, {"src/fee.py": FEE})
    assert project.prompts("src/moved.py") == ["Add the tax"] * 4
    written(project, "Late", "src/fee.py", FEE, 9 * DAY - 1).upload(server)
    assert project.prompts("src/fee.py") == ["Late"] * 4


def test_the_window_runs_from_before_the_author_time_to_the_committer_time(server, project):
    written(project, "Too early", "early.py", minute=-4 * DAY).upload(server)
    written(project, "Before the rebase", minute=-2 * DAY).upload(server)
    written(project, "Amended in", "fee.py", FEE, minute=9 * DAY).upload(server)
    written(project, "Too late", "late.py", OWN, minute=11 * DAY).upload(server)
    files = {"early.py": TAX, "tax.py": TAX, "fee.py": FEE, "late.py": OWN}
    project.land(10 * DAY, files, authored=0)
    assert [project.prompts(name)[0] for name in files] == [
        *(None, "Before the rebase", "Amended in", None)
    ]


def test_a_squash_by_git_opens_the_window_at_its_oldest_commit(server, project):
    written(project).upload(server)
    project.commit(0, {"README.md": "Pay\n"})
    project.git("switch", "-c", "topic")
    project.commit(10, {"tax.py": TAX})
    project.git("switch", "main")
    project.git("merge", "--squash", "topic")
    project.land(20 * DAY, {}, (project.git.path / ".git/SQUASH_MSG").read_text())
    assert project.prompts("tax.py") == ["Add the tax"] * 4


def test_a_written_line_explains_only_the_earliest_commit(server, project):
    session = written(project)
    project.land(10, {"tax.py": TAX})
    project.land(11, {"copy.py": TAX})
    project.land(12, {"tax.py": TAX + OWN + TAX})
    session.upload(server)
    assert project.prompts("tax.py") == ["Add the tax"] * 4 + [None] * 8
    assert project.prompts("copy.py") == [None] * 4


@pytest.mark.parametrize(("pause", "prompt"), [(0, "Add both"), (19, "Add both"), (20, None)])
def test_work_that_is_committed_in_parts_at_one_sitting_is_not_taken_for_discarded(
    server, project, pause, prompt
):
    """The first commit leaves both edits out, and the second one of them."""
    session = project.session().prompt(1, "Add both")
    session.edit(2, "tax.py", OWN + TAX, OWN).edit(3, "tax.py", OWN + TAX + FEE, OWN + TAX)
    project.land(10, {"tax.py": OWN})
    project.land(10 + pause, {"tax.py": OWN + TAX})
    session.upload(server)
    assert project.prompts("tax.py") == [None] * 4 + [prompt] * 4


def test_a_merge_shows_what_it_brought_and_what_was_written_to_resolve_it(server, project):
    session = written(project).prompt(20, "Resolve it").edit(21, "both.py", FEE)
    session.upload(server)
    project.commit(0, {"README.md": "Pay\n"})
    project.git("switch", "-c", "topic")
    project.commit(10, {"tax.py": TAX, "both.py": "theirs = 1\n"})
    project.git("switch", "main")
    project.commit(11, {"both.py": "ours = 1\n"})
    assert project.git.run("merge", "topic").returncode
    merge = project.land(22, {"both.py": FEE})
    assert project.prompts("both.py") == ["Resolve it"] * 4
    for rev in (merge, ""):
        answer = project.get("/provenance/commit", path=project.path, rev=rev)
        assert (answer["added_lines"], answer["attributed_lines"]) == (8, 8)


def test_a_sub_agents_edit_belongs_to_the_prompt_that_started_it(server, project):
    parent = project.session().prompt(0, "Delegate the tax").prompt(3, "Meanwhile, a question")
    child = project.session(parent=parent).prompt(1, "You are a helper").edit(5, "tax.py", TAX)
    child.upload(server)
    project.land(10, {"tax.py": TAX})
    parent.upload(server)
    source = project.sources("tax.py")[0]
    assert (source["capture_id"], source["session"]) == (parent.capture_id, parent.name)
    assert (source["via"], source["via_capture_id"]) == (child.agent_id, child.capture_id)
    assert source["prompt"]["text"] == "Delegate the tax"
    landed = project.get(f"/provenance/sessions/{parent.capture_id}")["items"]
    assert [each["lines"] for each in landed] == [4]


def test_a_failed_edit_explains_nothing(server, project):
    project.session().prompt(0, "Try").edit(1, "tax.py", TAX, is_error=True).upload(server)
    project.land(10, {"tax.py": TAX})
    assert project.prompts("tax.py") == [None] * 4


def test_a_branch_is_matched_on_request_and_uses_nothing_up(server, git):
    project = Project(server, git, "/third-party")
    session = written(project).upload(server)
    project.land(0, {"README.md": "Pay\n"})
    project.git("switch", "-c", "topic")
    project.commit(5, {"tax.py": TAX})
    project.commit(6, {"tax.py": TAX.replace("    ", "\t")})
    project.push("topic")
    assert project.prompts("tax.py", rev="topic") == ["Add the tax"] * 4
    assert project.get(f"/provenance/sessions/{session.capture_id}")["items"] == []

    project.git("switch", "main")
    project.land(10, {"tax.py": TAX + OWN})
    assert project.prompts("tax.py") == ["Add the tax"] * 4 + [None] * 4


def test_a_forced_push_and_a_removal_give_the_lines_back(server, git):
    project = Project(server, git, "/third-party")
    session = written(project).upload(server)
    base = project.commit(0, {"README.md": "Pay\n"})
    project.land(5, {"tax.py": TAX})
    assert project.prompts("tax.py") == ["Add the tax"] * 4
    project.git("reset", "--hard", base)
    rewritten = project.commit(10, {"tax.py": OWN + TAX})
    project.push("+main")
    assert project.prompts("tax.py") == [None] * 4 + ["Add the tax"] * 4
    landed = project.get(f"/provenance/sessions/{session.capture_id}")["items"]
    assert [each["commit"]["id"] for each in landed] == [rewritten]

    removal = server.client(PUSH_TOKEN).post(
        "/api/v1/import-repo/remove", json={"path": project.path}
    )
    removal.raise_for_status()
    assert project.get("/usage", path=project.path)["items"][0]["lines_landed"] == 0


@pytest.mark.parametrize(("links", "is_followed"), [(2, True), (18, False)])
def test_a_chain_of_forged_summaries_is_followed_only_so_far(server, project, links, is_followed):
    written(project).upload(server)
    summed_up = project.commit(10, {"tax.py": TAX, "README.md": "Pay\n"})
    for minute in range(11, 11 + links):
        project.commit(minute, {"tax.py": None})
        message = f"Land 2 commits\n\nMono-Source: {project.path}@{summed_up}"
        summed_up = project.commit(minute, {"tax.py": TAX}, message)
    project.push()
    blame = project.get("/provenance/blame", path=f"{project.path}/tax.py", rev=summed_up)
    assert [bool(each["source"]) for each in blame["ranges"]] == [is_followed]
    assert blame["truncated"] != is_followed


def test_a_cursor_sub_agent_is_found_by_the_words_that_it_was_given(server, project, tmp_path):
    clock = Clock()
    session = Cursor(Random(0), clock, CLONE)
    session.is_recent_version = False
    for prompt, file, text in (("Add the tax", "tax.py", TAX), ("Add the fee", "fee.py", FEE)):
        session.prompt(prompt)
        with session.delegate(f"Write {file}") as child:
            child.write(FileEdit(f"{CLONE}/{file}", None, text), fails=False)
    session.prompt("Thanks")
    sync(server, INGEST_TOKEN, tmp_path, project.path, list(session.save(tmp_path, clock.now)))
    project.land(10, {"tax.py": TAX, "fee.py": FEE})
    assert project.prompts("tax.py") + project.prompts("fee.py") == [
        *(["Add the tax"] * 4 + ["Add the fee"] * 4)
    ]


def test_a_file_written_anew_keeps_the_lines_that_the_agent_had_read(server, project):
    session = project.session().prompt(0, "Add the tax")
    claude, path = session.claude, f"{CLONE}/tax.py"
    shown = numbered(OWN, "{:6}\t{}")
    session.add(1, claude.call("read", "Read", file_path=path), claude.answer("read", shown))
    session.upload(server)
    settle(project.api)  # What was read must outlast the step.
    command = f"cat > tax.py <<'END'\n{OWN}{TAX}END"
    session.add(2, claude.call("write", "Bash", command=command), claude.answer("write"))
    session.upload(server)
    project.land(10, {"tax.py": OWN + TAX})
    assert project.prompts("tax.py") == [None] * 4 + ["Add the tax"] * 4


def test_a_line_goes_to_the_session_in_the_authors_own_clone(project, server, git, tmp_path):
    """Another clone's agent wrote the same, and later."""
    project.land(0, {"README": "shop\n"})
    for minute, email in enumerate(["Test@example.invalid", "other@example.invalid"], 1):
        clone = git.init(f"clone-{minute}")
        clone("config", "user.email", email)
        session = project.session().prompt(minute, email).edit(minute, "a.py", function("tax"))
        file = tmp_path / f"{session.claude.id}.jsonl"
        file.write_bytes(jsonl(*session.records).replace(CLONE.encode(), bytes(clone.path)))
        sync(server, INGEST_TOKEN, tmp_path, project.path, [file])
    project.land(3, {"a.py": function("tax")})
    assert project.prompts("a.py") == ["Test@example.invalid"] * 4


def test_a_bracket_that_git_kept_from_another_block_goes_with_its_opener(server, project):
    tax, own, fee = (
        f"func {name}(amount int) int {{\n\tlog.Print({name}, amount)\n\treturn {name}Rate\n}}\n"
        for name in ("tax", "byHand", "fee")
    )
    session = written(project, file="a.go", text=tax)
    session.prompt(25, "A fee").edit(26, "a.go", fee, own).upload(server)
    project.land(10, {"a.go": tax})
    project.land(15, {"a.go": tax.replace("amount int", "amount uint")})
    assert project.prompts("a.go") == [None] + ["Add the tax"] * 3
    project.land(20, {"a.go": own})
    assert project.prompts("a.go") == [None] * 4
    project.land(30, {"a.go": fee})
    assert project.prompts("a.go") == ["A fee"] * 4


def test_a_common_line_that_git_kept_from_another_function_is_unattributed(server, project):
    tax, fee, own = (function(name) + "    return None\n" for name in ("tax", "fee", "by_hand"))
    guarded = own.replace("    log", "    return None\n    log")
    session = written(project, text=tax + fee).prompt(25, "Stop early")
    session.edit(26, "tax.py", guarded + fee, own + fee).upload(server)
    project.land(10, {"tax.py": tax + fee})
    project.land(20, {"tax.py": own + fee})
    assert project.prompts("tax.py") == [None] * 5 + ["Add the tax"] * 5
    project.land(30, {"tax.py": guarded + fee})
    assert project.prompts("tax.py")[:6] == [None, None, "Stop early", None, None, None]


def test_lines_that_git_took_from_a_function_like_theirs_keep_their_own_prompt(server, project):
    """The old function is indented anew, so Git keeps its body under the new one's head."""
    levy = TAX.replace("def tax", "def levy") + "\n"
    session = written(project).prompt(20, "Add the levy").edit(21, "tax.py", levy + TAX, TAX)
    session.upload(server)
    first = project.land(10, {"tax.py": TAX})
    second = project.land(30, {"tax.py": levy + TAX.replace("    ", "\t")})
    assert project.git("blame", "--porcelain", "-L3,3", "tax.py").startswith(first)
    assert project.prompts("tax.py") == ["Add the levy"] * 5 + ["Add the tax"] * 4
    answer = project.get("/provenance/commit", path=project.path, rev=second)
    assert (answer["added_lines"], answer["attributed_lines"]) == (6, 2)


def test_a_squash_by_a_forge_reaches_back_two_weeks(server, project):
    written(project, text=TAX + FEE).upload(server)
    written(project, "Too early", "early.py", OWN + function("levy"), -5 * DAY).upload(server)
    files = {"tax.py": TAX + FEE, "early.py": OWN + function("levy")}
    project.land(10 * DAY, files)
    assert [project.prompts(name)[0] for name in files] == ["Add the tax", None]

"""The installed hook, run as an agent runs it, and the upload that it leaves behind."""

import json
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from monotrunk.client.hooks.state import Queue
from monotrunk.client.hooks.uploader import only_uploader
from tests.support import wait_until
from tests.transcripts.samples import ClaudeSession, jsonl

PATIENCE = 120
SECRET = "ghp_" + "q7Zr2Lm9XbT4" * 3


class Hooked:
    """Claude Code's part, played by hand."""

    def __init__(self, user, git):
        self.user = user
        self.clone = git.init("clone")
        self.clone("remote", "add", "origin", user.server.git_url(user.repo))
        self.story = jsonl(*ClaudeSession(self.clone.path).story())
        self.transcript = user.write("claude/projects/p/a.jsonl", self.story)
        self.state = user.home / ".local/state/monotrunk/hooks"

    def install(self, *options):
        self.user.run("install", "--agent=claude-code", *options, XDG_STATE_HOME=None)
        settings = json.loads((self.user.home / "claude/settings.json").read_text())
        self.command = settings["hooks"]["Stop"][0]["hooks"][0]["command"]

    def fire(self, told=None, **environment):
        """Without the shell's redirection, so that the hook's own silence is what is tested."""
        if told is None:
            told = json.dumps(
                {"cwd": str(self.clone.path), "transcript_path": str(self.transcript)}
            )
        finished = subprocess.run(
            shlex.split(self.command.partition(" >")[0]),
            input=told,
            env=self.user.environment | environment,
            cwd=self.clone.path,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert (finished.returncode, finished.stdout) == (0, "")
        assert not finished.stderr or environment
        return finished

    def status(self):
        return self.user.run("status", XDG_STATE_HOME=None).output

    def await_upload(self):
        wait_until((self.state / "last-upload.json").exists, PATIENCE)
        return self.user.transcript(self.user.only_session())

    def close(self):
        self.user.run("uninstall", XDG_STATE_HOME=None)

        def is_idle(folder):
            with only_uploader(Queue(folder)) as is_free:
                return is_free

        wait_until(lambda: all(map(is_idle, self.state.glob("queue-*"))), PATIENCE)


@pytest.fixture
def hooked(user, git):
    hooked = Hooked(user, git)
    yield hooked
    hooked.close()


def test_hooks_that_fire_together_make_one_upload_and_late_lines_follow(hooked, relay):
    paths = []
    relay.fault = paths.append
    hooked.user.environment["MONOTRUNK_SERVER"] = relay.url
    hooked.clone("remote", "set-url", "origin", relay.url + hooked.user.repo)
    hooked.install()
    with ThreadPoolExecutor() as pool:
        list(pool.map(hooked.fire, [None] * 4))
    assert hooked.await_upload() == hooked.story
    assert sum(path.endswith("/checkpoints") for path in paths) == 1
    assert f"in {hooked.user.repo}" in hooked.status()

    hooked.fire()
    late = hooked.story + jsonl({"type": "system", "content": "late"})
    hooked.transcript.write_bytes(late)
    session = hooked.user.only_session()
    wait_until(lambda: hooked.user.transcript(session) == late, PATIENCE)


def test_a_later_hook_of_another_session_catches_up_after_an_outage(hooked, relay):
    relay.fault = lambda path: "503"
    hooked.user.environment["MONOTRUNK_SERVER"] = relay.url
    hooked.clone("remote", "set-url", "origin", relay.url + hooked.user.repo)
    hooked.install()
    hooked.fire()
    wait_until(lambda: any(hooked.state.rglob("*.failed")), PATIENCE)
    assert "503" in hooked.status()
    assert "Waiting      1 upload" in hooked.status()

    relay.fault = lambda path: None
    unrelated = jsonl(*ClaudeSession("/nowhere").story())
    hooked.transcript = hooked.user.write("claude/projects/q/b.jsonl", unrelated)
    hooked.fire()
    assert hooked.await_upload() == hooked.story
    wait_until(lambda: not any(hooked.state.rglob("*.failed")), PATIENCE)


@pytest.mark.parametrize("options", [(), ("--no-redact",)])
def test_secrets_are_masked_unless_installed_otherwise(hooked, options):
    hooked.transcript.write_bytes(hooked.story + jsonl({"type": "system", "content": SECRET}))
    hooked.install(*options)
    hooked.fire()
    stored = hooked.await_upload()
    assert len(stored) == hooked.transcript.stat().st_size
    assert (SECRET.encode() in stored) == bool(options)


def test_input_that_names_no_transcript_uploads_the_agents_folder(hooked):
    hooked.install()
    for told in ("", "[1]", '{"cwd": 7, "transcript_path": "\\u0000"}', "[" * 100_000):
        hooked.fire(told)
    assert hooked.await_upload() == hooked.story


def test_the_hook_imports_no_other_package_and_nothing_of_the_clones(hooked):
    (hooked.clone.path / "json.py").write_text("raise SystemExit(2)")
    hooked.install()
    report = hooked.fire(PYTHONPROFILEIMPORTTIME="1").stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "monotrunk.client.hooks.state" in imported
    assert not imported & {"click", "httpx", "rich", "orjson", "platformdirs", "monotrunk_models"}
    assert hooked.await_upload() == hooked.story


def test_the_hook_is_quiet_when_it_cannot_work(hooked):
    hooked.install()
    shutil.rmtree(hooked.state)
    hooked.state.touch()
    hooked.fire()
    hooked.state.unlink()
    gone = subprocess.run(["sh", "-c", f"/gone{hooked.command}"], capture_output=True)
    assert (gone.returncode, gone.stdout, gone.stderr) == (0, b"", b"")


@pytest.mark.skipif(not shutil.which("node"), reason="node is not on PATH")
def test_the_opencode_plugin_fires_when_a_session_is_idle(hooked):
    user = hooked.user
    user.run("install", "--agent=opencode", XDG_STATE_HOME=None)
    plugin = shutil.copy(user.home / ".config/opencode/plugins/monotrunk.js", user.home / "p.mjs")
    script = f"""
        const hooks = await (await import("{plugin}")).MonotrunkCapture({{directory: "/w"}})
        for (const type of ["session.created", "session.idle"])
            await hooks.event({{event: {{type}}}})
    """
    subprocess.run(["node", "--input-type=module", "-e", script], env=user.environment, check=True)
    (request,) = hooked.state.rglob("*.new")
    assert json.loads(request.read_text()) == ["opencode", None, "/w", ["--redact"]]

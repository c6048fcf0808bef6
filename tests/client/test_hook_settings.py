"""What `capture install`, `uninstall` and `status` do to the agents' settings files."""

import json
import os
import stat

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from monotrunk.cli.hooks import AGENTS
from monotrunk.cli.main import main
from monotrunk.client.hooks.agents import agents
from monotrunk.client.hooks.json_text import JsonText
from monotrunk.client.hooks.settings import JsonHooks

FILES = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini-cli": ".gemini/settings.json",
    "copilot-cli": ".copilot/hooks/monotrunk.json",
    "opencode": ".config/opencode/plugins/monotrunk.js",
    "cursor": ".cursor/hooks.json",
}
MOVING = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME")
THEIRS = {"hooks": [{"type": "command", "command": "say 'déjà // fini'"}]}
USUAL = json.dumps({"model": "é", "hooks": {"Stop": [THEIRS]}, "n": 1.50}, indent=2) + "\n"
COMMENTED = """\
// Mine
{
  "url": "http://example.invalid/*", /* why, } */
  "hooks": {
    "AfterAgent": [ // none yet
    ]
  },
  "last": 1 // trailing
}
"""


class Home:
    def __init__(self, path):
        self.path = path

    def run(self, *arguments, status=0, **variables):
        environment = dict.fromkeys((*MOVING, "XDG_STATE_HOME"))
        environment |= {"HOME": str(self.path), "PATH": str(self.path / "bin")} | variables
        result = CliRunner().invoke(
            main, ["capture", *map(str, arguments)], env=environment, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result.output

    def write(self, agent, content):
        file = self.path / FILES[agent]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_the_command_offers_every_agent():
    assert tuple(agent.name for agent in agents()) == AGENTS == tuple(FILES)


def test_claude_code_gets_one_command_for_each_of_two_events(home):
    file = home.write("claude-code", USUAL)
    home.run("install")
    hooks = json.loads(file.read_text())["hooks"]
    (ours,) = hooks["SessionEnd"]
    assert hooks == {"Stop": [THEIRS, ours], "SessionEnd": [ours]}
    assert [hook["type"] for hook in ours["hooks"]] == ["command"]
    assert not (home.path / ".codex").exists()


def test_an_agent_is_present_by_its_folder_or_its_program(home):
    assert "No known agent" in home.run("install", status=1)
    (home.path / "bin").mkdir()
    (home.path / "bin/codex").touch(0o755)
    (home.path / "elsewhere").mkdir()
    output = home.run("install", CLAUDE_CONFIG_DIR=str(home.path / "elsewhere"))
    assert [line.split()[0] for line in output.splitlines()] == ["claude-code", "codex"]
    assert "/hooks there" in output
    assert (home.path / "elsewhere/settings.json").exists()


@pytest.mark.parametrize("agent", FILES)
def test_twice_is_once_and_a_file_that_was_made_is_removed(home, agent):
    file = home.path / FILES[agent]
    home.run("install", "--agent", agent)
    once = file.read_bytes()
    assert "already installed" in home.run("install", "--agent", agent)
    assert f"installed in {file}, with redaction" in home.run("status")
    home.run("install", "--agent", agent, "--no-redact")
    assert file.read_bytes() == once.replace(b"--redact", b"--no-redact") != once
    assert "without redaction" in home.run("status")
    assert "removed" in home.run("uninstall")
    assert not file.exists()
    assert "removed" not in home.run("uninstall")


@pytest.mark.parametrize(
    ("agent", "text"),
    [
        ("claude-code", USUAL),
        ("claude-code", "\ufeff" + USUAL.replace("\n", "\r\n")),
        ("claude-code", "\n\n" + USUAL.replace("  ", "\t").replace("\n", "\n\n")),
        ("claude-code", json.dumps(json.loads(USUAL), separators=(",", ":"))),
        ("claude-code", "{}"),
        ("claude-code", '{"hooks": {"Stop": []}, "big": 1e400}'),
        ("claude-code", '{"hooks": 1, "hooks": {"Stop": [7, {"hooks": null}]}}'),
        ("gemini-cli", COMMENTED),
        ("gemini-cli", COMMENTED.replace("\n", "\r\n")),
        ("cursor", USUAL),
        ("cursor", '{\n  "version": 1,\n  "hooks": {}\n}\n'),
    ],
)
def test_uninstall_gives_back_the_same_bytes(home, agent, text):
    file = home.write(agent, text)
    home.run("install")
    installed = file.read_bytes().decode()
    remaining = iter(installed)
    assert all(character in remaining for character in text)
    assert installed.count("monotrunk.client.hooks") == 2
    assert installed.count("\r\n") == (installed.count("\n") if "\r" in text else 0)
    home.run("uninstall")
    assert file.read_bytes() == text.encode()


def test_what_the_user_added_since_stays(home):
    home.run("install", "--agent=claude-code")
    file = home.path / FILES["claude-code"]
    changed = json.loads(file.read_text())
    changed["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    del changed["hooks"]["SessionEnd"]
    file.write_text(json.dumps(changed | {"model": "m"}))
    assert "partly installed" in home.run("status")
    home.run("uninstall")
    assert json.loads(file.read_text()) == {"hooks": {"Stop": [THEIRS]}, "model": "m"}


@pytest.mark.parametrize(
    ("agent", "content", "cause"),
    [
        ("claude-code", '{"a": 1,\n}', "line 2"),
        ("claude-code", COMMENTED, "not valid JSON"),
        ("claude-code", '{"a": NaN}', "NaN"),
        ("claude-code", "[]", "a JSON object"),
        ("claude-code", '{"hooks": []}', "not an object"),
        ("claude-code", '{"hooks": {"Stop": {}}}', "not an array"),
        pytest.param("claude-code", "[" * 100_000, "too deeply", id="deep"),
        ("claude-code", "{}".encode("utf-16"), "save it as UTF-8"),
        ("gemini-cli", "{} /* open", "not valid JSON"),
        ("opencode", "export const Mine = 1", "not the plugin"),
    ],
)
def test_a_file_that_does_not_parse_is_untouched_and_stops_no_other(home, agent, content, cause):
    file = home.write(agent, content)
    before = file.read_bytes()
    other = home.write("cursor", "{}")
    for command in ("install", "status", "uninstall"):
        output = home.run(command, status=1)
        assert f"{file} is left as it is" in output
        assert cause in output
        assert file.read_bytes() == before
        assert ("monotrunk" in other.read_text()) == (command != "uninstall")


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_links_and_permissions_survive(home, link):
    kept = home.path / "dotfiles.json"
    kept.write_text(USUAL)
    kept.chmod(0o640)
    file = home.path / FILES["claude-code"]
    file.parent.mkdir()
    link(kept, file)
    for command in ("install", "uninstall"):
        home.run(command)
        assert file.samefile(kept)
        assert stat.S_IMODE(kept.stat().st_mode) == 0o640
        assert ("monotrunk" in kept.read_text()) == (command == "install")
    kept.chmod(0o440)
    assert "read-only" in home.run("install", status=1)
    assert kept.read_text() == USUAL


def test_no_token_is_written(home):
    token_file = home.path / "token"
    token_file.write_text("s3cret-one")
    options = ["--server=http://me:s3cret-two@127.0.0.1:1", f"--token-file={token_file}"]
    options += [f"--agent={name}" for name in FILES]
    home.run("install", *options, MONOTRUNK_INGEST_TOKEN="s3cret-three")
    token_file.unlink()
    assert not [f for f in home.path.rglob("*") if f.is_file() and "s3cret" in f.read_text()]
    assert all(str(token_file) in (home.path / name).read_text() for name in FILES.values())


values = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*,]}\n', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("k/", max_size=2), inner),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(values, max_size=3), values, st.sampled_from([None, 1, "\t"]), st.data())
def test_any_layout_keeps_its_values(theirs, other, indent, data):
    original = {"a": other, "hooks": {"Stop": theirs}, "z": other}
    text = json.dumps(original, indent=indent).replace("\n", ' // "]\n')
    form = JsonHooks(("Stop", "End"), grouped=True, allows_comments=True)
    added = form.added(text, ["python", "-m", "monotrunk.client.hooks", "state"])
    assert form.is_complete(added)
    assert form.removed(added, form.existing(text)) == text
    document, key = JsonText(text, True), data.draw(st.sampled_from(list(original)))
    document.remove((key,))
    assert document.value == {name: original[name] for name in original if name != key}

import subprocess
import sys

import pytest

from monotrunk.config import load_config
from tests.support.environment import clean_environment
from tests.support.server import MONOTRUNK


@pytest.fixture
def monotrunk(tmp_path):
    def run(*arguments, **variables):
        environment = clean_environment(tmp_path) | variables
        return subprocess.run(
            [*MONOTRUNK, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def test_init_writes_private_tokens_and_never_overwrites(monotrunk, tmp_path):
    first = monotrunk("config", "init", "--data-dir", "data")
    config = load_config(tmp_path / "data/config.toml")
    tokens = {config.git.push_tokens[0].token, config.agent_capture.ingest_tokens[0].token}
    assert len(tokens) == 2
    assert not any(token in first.stdout + first.stderr for token in tokens)
    assert [path.stat().st_mode & 0o777 for path in tmp_path.glob("data/secrets/*")] == [0o600] * 2

    second = monotrunk("config", "init", "--data-dir", "data")
    assert (second.returncode, "already exists" in second.stderr) == (1, True)
    assert load_config(tmp_path / "data/config.toml") == config


def test_a_starter_file_kept_elsewhere_finds_its_data(monotrunk):
    monotrunk("config", "init", "--config", "etc.toml", "--data-dir", 'odd "data')
    assert monotrunk("config", "validate", MONOTRUNK_CONFIG="etc.toml").returncode == 0


def test_validate_lists_every_fault(monotrunk, tmp_path):
    (tmp_path / "bad.toml").write_text('[log]\nlevle = "info"\n[git]\nmax_push_bytes = "big"\n')
    finished = monotrunk("config", "validate", "--config", "bad.toml")
    assert finished.returncode == 1
    assert finished.stderr.splitlines() == [
        "Error: bad.toml is not valid:",
        "  - unknown key 'log.levle'; the nearest known one is 'log.level'",
        "  - git.max_push_bytes must be a whole number",
    ]


def test_a_directory_that_cannot_be_made_gets_a_sentence(monotrunk, tmp_path):
    (tmp_path / "file").touch()
    finished = monotrunk("config", "init", "--data-dir", "file/data")
    assert finished.returncode == 1
    assert finished.stderr == f"Error: Cannot use {tmp_path}/file: File exists.\n"


def test_help_loads_none_of_the_heavy_libraries():
    program = "import sys, monotrunk.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "monotrunk.cli.serve" in loaded
    assert not {"asyncpg", "httpx", "jsonschema", "rich", "uvicorn", "yaml"}.intersection(loaded)


TOKEN = '[git]\npush_auth = "token"\n[[git.push_tokens]]\nname = "a"\ntoken = "b"\n'
INGEST = '[[agent_capture.ingest_tokens]]\nname = "c"\ntoken = "d"\n'


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("", "is empty, which gives the Review form"),
        ("\ufeff# Nothing yet\r\n", "is empty, which gives the Review form"),
        ('[log]\nlevel = "info"', "sets no git.push_auth, which gives the Review form"),
        (TOKEN + "paths = []", "git.push_tokens[0] has paths = [], which covers everything"),
        (TOKEN + INGEST + "paths = []", "ingest_tokens[0] has paths = [], which covers everything"),
        (TOKEN + INGEST, None),
        ('[monorepo]\npush_policy = "review"', None),
    ],
)
def test_settings_that_open_more_than_they_seem_to_are_named(tmp_path, text, warning):
    (tmp_path / "config.toml").write_text(text)
    warnings = load_config(tmp_path / "config.toml", tmp_path).warnings
    assert [warning in each for each in warnings] == ([True] if warning else [])


def test_validate_warns_of_an_empty_file(monotrunk, tmp_path):
    (tmp_path / "empty.toml").touch()
    finished = monotrunk("config", "validate", "--config", "empty.toml")
    assert (finished.returncode, "gives the Review form" in finished.stderr) == (0, True)

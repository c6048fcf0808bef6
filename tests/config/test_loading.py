import dataclasses
import typing
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from monotrunk.config import Config, ConfigError, load_config, parse_config
from monotrunk.config.schema import config_schema
from monotrunk.errors import UserError

TOKEN_FROM_FILE = """\
[git]
push_auth = "token"

[[git.push_tokens]]
name = "ci"
token = "${file:${base_dir}/token}"
"""


def test_an_empty_file_is_the_review_form_on_embedded_stores(tmp_path):
    config = parse_config({}, tmp_path)
    assert config.monorepo.push_policy == "review"
    assert config.monorepo.root_dirs == ("third-party", "project", "doc", "release")
    assert config.database.db_url is None
    assert config.object_storage.local.root_dir == tmp_path / "objects"
    assert not config.agent_capture.enabled
    assert config.warnings == ()


def test_the_model_has_exactly_the_keys_of_the_schema():
    def compare(model, schema):
        fields = {field.name: field.type for field in dataclasses.fields(model)}
        assert fields.keys() - {"warnings"} == schema["properties"].keys()
        for name, rule in schema["properties"].items():
            if rule["type"] == "object":
                compare(fields[name], rule)
            elif rule.get("items", {}).get("type") == "object":
                compare(typing.get_args(fields[name])[0], rule["items"])
            elif rule.get("writeOnly"):
                assert not model.__dataclass_fields__[name].repr, f"{name} would be printed"

    Draft202012Validator.check_schema(config_schema())
    compare(Config, config_schema())


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_files_load_however_they_were_saved(tmp_path, mark, newline):
    (tmp_path / "config.toml").write_text(mark + TOKEN_FROM_FILE, newline=newline)
    (tmp_path / "token").write_text(mark + "s3cret ${base_dir}\n", newline=newline)
    config = load_config(tmp_path / "config.toml", tmp_path)
    assert config.git.push_tokens[0].token == "s3cret ${base_dir}"
    assert config.monorepo.push_policy == "trunk"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "config init"),
        ("[log]".encode("utf-16"), "not UTF-8"),
        (b'[git]\ntoken = "s3cret', "not valid TOML"),
        (TOKEN_FROM_FILE.encode(), r"git.push_tokens\[0\].token: cannot read .*/token"),
    ],
)
def test_a_file_that_cannot_be_loaded_names_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "config.toml").write_bytes(content)
    with pytest.raises(UserError, match=cause) as refusal:
        load_config(tmp_path / "config.toml", tmp_path)
    assert "s3cret" not in str(refusal.value)


def test_relative_paths_start_at_the_file_and_the_option_beats_base_dir(tmp_path):
    file = tmp_path / "config.toml"
    file.write_text('base_dir = "state"\n[object_storage.local]\nroot_dir = "blobs"\n')
    assert load_config(file).base_dir == tmp_path / "state"
    assert load_config(file).object_storage.local.root_dir == tmp_path / "blobs"
    assert load_config(file, Path("/elsewhere")).base_dir == Path("/elsewhere")


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"base_dir": "${file:where}"}, "takes no"),
        ({"base_dir": "a\0"}, "holds NUL"),
        ({"base_dir": "~no-such-user/a"}, "unknown home"),
        ({"base_dir": "a", "object_storage": {"local": {"root_dir": "~no-such"}}}, "unknown home"),
    ],
)
def test_a_path_that_cannot_be_used_names_the_cause(document, cause):
    with pytest.raises(ConfigError, match=cause):
        parse_config(document)


def test_the_environment_overrides_single_values(tmp_path):
    environment = {
        "MONOTRUNK_LOG__LEVEL": "debug",
        "MONOTRUNK_GIT__MAX_PUSH_BYTES": "1024",
        "MONOTRUNK_GIT__PUSH_AUTH": "none",
        "MONOTRUNK_STORAGE_EVENTS__ENABLED": "true",
        "MONOTRUNK_OBJECT_STORAGE__S3__BUCKET": "123",
        "MONOTRUNK_TOKEN": "belongs to the capture client",
    }
    config = parse_config({"log": {"level": "error"}}, tmp_path, environment)
    assert config.log.level == "debug"
    assert config.git.max_push_bytes == 1024
    assert config.storage_events.enabled is True
    assert config.object_storage.s3.bucket == "123"


@pytest.mark.parametrize(
    ("variable", "fault"),
    [
        ("MONOTRUNK_DATABASE__DBURL", "nearest known one is 'database.db_url'"),
        ("MONOTRUNK_GIT__PUSH_TOKENS", "not a single value"),
        ("MONOTRUNK_LOG__LEVEL__X", "log.level is not a table"),
        ("MONOTRUNK_GIT__MAX_PUSH_BYTES", "must be a whole number"),
    ],
)
def test_a_bad_override_is_refused(tmp_path, variable, fault):
    with pytest.raises(ConfigError, match=fault):
        parse_config({}, tmp_path, {variable: "s3cret"})


def test_a_mega2_file_loads_with_one_warning(tmp_path):
    document = {
        "base_dir": "",
        "log": {"level": "warn", "print_std": True},
        "database": {"db_type": "postgres", "db_url": "postgres://db/mega", "sqlx_logging": False},
        "monorepo": {"admin": ["root"], "object_format": "sha1", "rename": {"limit": 1}},
        "redis": {"url": "vault://redis"},
        "cedar": {"enforcement": "off"},
        "git": {"ssh_receive_pack": False},
        "lfs": {"storage_type": "local", "ssh": {"http_url": "http://localhost:8000"}},
    }
    (warning,) = parse_config(document, tmp_path).warnings
    assert warning.partition(": ")[2].split(", ") == [
        "redis",
        "lfs",
        "cedar",
        "monorepo.rename",
        "monorepo.admin",
        "monorepo.object_format",
        "database.db_type",
        "database.sqlx_logging",
        "log.print_std",
    ]

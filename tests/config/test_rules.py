import pytest

from monotrunk.config import ConfigError, parse_config
from tests.support.forms import merged

PUSH = {"name": "ci", "token": "s3cret-push"}
INGEST = {"name": "agent", "token": "s3cret-ingest"}
TARGET = {
    "id": "audit",
    "url": "https://hooks.example/s3cret",
    "secret": "hex:" + "01" * 32,
    "events": ["agent_capture.events.committed"],
    "agent_tenants": ["default"],
    "agent_repo_paths": ["/"],
}
VALID = {
    "git": {"push_auth": "token", "push_tokens": [PUSH]},
    "agent_capture": {"enabled": True, "ingest_tokens": [INGEST]},
    "storage_events": {"enabled": True, "targets": [TARGET]},
}
NO_CAPTURE = {"agent_capture": None, "storage_events": None}


def push(**changes):
    return {"git": {"push_tokens": [PUSH | changes]}}


def ingest(**changes):
    return {"agent_capture": {"ingest_tokens": [INGEST | changes]}}


def target(**changes):
    return {"storage_events": {"targets": [TARGET | changes]}}


def s3(kind, **settings):
    return {"object_storage": {"storage_type": kind, "s3": {"bucket": "b"} | settings}}


FAULTS = [
    ({"gitt": {}}, "unknown key 'gitt'; the nearest known one is 'git'"),
    (push(path=[]), "the nearest known one is 'git.push_tokens[0].paths'"),
    (s3("s3") | {"agent_capture": {"max_blob_bytes": 5 * 1024**3 + 1}}, "at most 5368709120"),
    ({"log": "info"}, "log must be a table"),
    ({"log": {"level": "loud"}}, "log.level must be one of"),
    ({"server": {"body_timeout_seconds": float("nan")}}, "must be a number"),
    ({"monorepo": {"root_dirs": ["a", "a"]}}, "must not repeat"),
    ({"monorepo": {"root_dirs": []}}, "must not be empty"),
    *(
        ({"monorepo": {"root_dirs": ["third-party", name]}}, "root_dirs[1] must be a plain")
        for name in ("", "a/b", "..", ".git", " a", "a\n", "a\\b")
    ),
    *(
        ({"monorepo": {"import_dir": path}}, "import_dir must be a canonical")
        for path in ("", "doc", "/doc/", "/doc//a", "/doc/../a", "/doc/.", "/doc ", "/doc\n")
    ),
    ({"monorepo": {"import_dir": "/"}}, "must start with one of"),
    ({"monorepo": {"import_dir": "/docs"}}, "must start with one of"),
    ({"monorepo": {"push_policy": "review"}}, "'review' excludes git.push_auth"),
    (
        {"monorepo": {"push_policy": "trunk"}, "git": None} | NO_CAPTURE,
        "'trunk' needs git.push_auth",
    ),
    ({"git": {"push_auth": "none", "anonymous_access": False}}, "contradicts"),
    ({"git": {"push_tokens": [{"name": "ci"}]}}, "push_tokens[0].token is required"),
    ({"git": {"push_tokens": [PUSH, PUSH | {"name": "b"}]}}, "[1].token repeats"),
    ({"git": {"push_tokens": [PUSH, PUSH | {"token": "b"}]}}, "[1].name repeats"),
    (push(name=" "), "not blank"),
    (push(token=""), "not blank"),
    (push(token="s3cret "), "ends with a space"),
    (push(token="vault://s3cret"), "vault:// values are not supported"),
    (push(paths=["project"]), "paths[0] must be a canonical"),
    ({"database": {"db_url": "mysql://u:s3cret@db"}}, "postgres:// or postgresql://"),
    ({"database": {"min_connection": 17}}, "must not exceed"),
    ({"object_storage": {"storage_type": "gcs"}}, "must be one of 'local', 's3'"),
    (s3("s3", bucket=""), "bucket is required"),
    (s3("s3", access_key_id="s3cret"), "or neither"),
    (s3("s3", endpoint_url="minio:9000"), "endpoint_url must be"),
    (s3("s3compatible", access_key_id="a", secret_access_key="b"), "endpoint_url is required"),
    ({"cedar": {"enforcement": "enforce"}}, "cedar.enforcement must be 'off'"),
    ({"monorepo": {"object_format": "sha256"}}, "must be 'sha1'"),
    ({"git": None, "storage_events": None}, "agent_capture.enabled needs git.push_auth"),
    (merged(ingest(tenant_id="other"), {"agent_capture": {"enabled": False}}), "must equal"),
    (ingest(token=PUSH["token"]), "also a push token"),
    (ingest(paths=[" "]), "not blank"),
    ({"agent_capture": {"ingest_tokens": [INGEST, INGEST | {"token": "b"}]}}, "name repeats"),
    ({"agent_capture": {"max_blob_bytes": 0}}, "must be at least 1"),
    ({"agent_capture": {"tenant_id": "a/b"}}, "1 to 64 letters"),
    ({"agent_capture": {"deployment_id": "a\n"}}, "1 to 64 letters"),
    ({"git": None, "agent_capture": None}, "storage_events.enabled needs git.push_auth"),
    ({"storage_events": {"enabled": False, "max_in_flight": 65}}, "must be at most 64"),
    ({"storage_events": {"targets": [TARGET, TARGET]}}, "[1].id repeats"),
    (
        {"storage_events": {"targets": [TARGET | {"id": f"t{n}"} for n in range(17)]}},
        "at most 16 entries",
    ),
    (target(id="a b"), "1 to 32 letters"),
    *(
        (target(url=url), "url must be an http")
        for url in (
            "ftp://h",
            "https://",
            "https://u:s3cret@h",
            "https://h#",
            "http://h:x",
            "http://127.0.0.001",
        )
    ),
    *(
        (target(secret=secret), '"hex:" followed by')
        for secret in ("s3cret", "hex:" + "01" * 31, "hex:" + "01" * 257, "hex:" + "0" * 65)
    ),
    (target(events=[]), "must not be empty"),
    (target(events=["repo.push", "repo.push"]), "must not repeat"),
    (target(events=["other"]), "must be one of"),
    (target(agent_tenants=[]), "or neither"),
    (target(agent_repo_paths=["a/"]), "must be a canonical"),
]


@pytest.mark.parametrize(("change", "expected"), FAULTS, ids=[text for _, text in FAULTS])
def test_one_mistake_gives_one_fault_that_quotes_no_secret(tmp_path, change, expected):
    with pytest.raises(ConfigError) as refusal:
        parse_config(merged(VALID, change), tmp_path)
    (fault,) = refusal.value.faults
    assert expected in fault
    assert "s3cret" not in fault


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"monorepo": {"import_dir": "/project/vendor/.cache", "root_dirs": ["project", "é b"]}},
        {"git": {"push_auth": None}} | NO_CAPTURE,
        push(paths=["/", "/project/a_%"]),
        ingest(paths=["team\\app/"], tenant_id="default"),
        s3("s3"),
    ],
)
def test_legal_settings_load_quietly(tmp_path, change):
    config = parse_config(merged(VALID, change), tmp_path)
    assert config.warnings == ()
    assert "s3cret" not in repr(config)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"git": {"push_auth": "none"}}, "anyone who can reach"),
        (target(agent_tenants=[], agent_repo_paths=[]), "'audit' will receive nothing"),
        (target(events=["cl.merged"]), "will receive no cl.merged: its git_paths is empty"),
    ],
)
def test_risky_settings_load_with_a_warning(tmp_path, change, expected):
    (warning,) = parse_config(merged(VALID, change), tmp_path).warnings
    assert expected in warning

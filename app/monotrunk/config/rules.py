"""The rules that relate one setting to another, which a schema cannot state."""

from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

import httpx
import re2

from monotrunk.config.model import Config, IngestToken, PushToken
from monotrunk.config.schema import Table

# Finalizing a blob copies it in one request, and S3 copies no more than this.
_MAX_S3_COPY_BYTES = 5 * 1024**3


def rule_faults(config: Config) -> Iterator[str]:
    for check in (_monorepo, _access, _database, _object_storage, _capture, _redaction, _webhooks):
        yield from check(config)


def rule_warnings(config: Config) -> Iterator[str]:
    if config.git.push_auth == "none":
        yield "git.push_auth is 'none': anyone who can reach the server can write to it"
    for entry in config.monorepo.protected:
        if entry.path.split("/")[1] not in ("", *config.monorepo.root_dirs):
            yield f"the protected path {entry.path!r} lies in none of monorepo.root_dirs"
    for target in config.storage_events.targets if config.storage_events.enabled else ():
        of_code = [each for each in target.events if each.startswith(("repo.", "cl."))]
        of_lfs = "lfs.object.uploaded" in target.events
        if of_code and not target.git_paths:
            yield (
                f"webhook target {target.id!r} will receive no {of_code[0]}: its git_paths is empty"
            )
        elif of_lfs and not (target.lfs_paths or target.include_unscoped_lfs):
            yield f"webhook target {target.id!r} will hear of no upload: its lfs_paths is empty"
        elif not (of_code or of_lfs or target.agent_tenants):
            yield (
                f"webhook target {target.id!r} will receive nothing: "
                "its agent_tenants and agent_repo_paths are empty"
            )


def empty_scope_warnings(written: Table) -> Iterator[str]:
    """Needs the settings as written: once defaults are in, no `paths` looks like `paths = []`."""
    for section, key in (("git", "push_tokens"), ("agent_capture", "ingest_tokens")):
        for index, token in enumerate(written.get(section, {}).get(key, ())):
            if token.get("paths") == []:
                yield (
                    f"{section}.{key}[{index}] has paths = [], which covers everything, not "
                    "nothing; list its paths, or leave the key out if that is meant"
                )


def _monorepo(config: Config) -> Iterator[str]:
    monorepo = config.monorepo
    if monorepo.import_dir.split("/")[1] not in monorepo.root_dirs:
        yield "monorepo.import_dir must start with one of monorepo.root_dirs"
    if monorepo.push_policy == "trunk" and config.git.push_auth is None:
        yield "monorepo.push_policy 'trunk' needs git.push_auth; set it to 'token' or 'none'"
    if monorepo.push_policy == "review" and config.git.push_auth is not None:
        yield "monorepo.push_policy 'review' excludes git.push_auth; remove one of them"
    if monorepo.protected and config.git.push_auth != "token":
        yield "monorepo.protected needs git.push_auth = 'token', to tell authors from reviewers"
    yield from _repeats("monorepo.protected", "path", monorepo.protected)
    for index, entry in enumerate(monorepo.protected):
        if entry.approvers and entry.approvals > len(set(entry.approvers)):
            yield f"monorepo.protected[{index}] asks for more approvals than it has approvers"


def _access(config: Config) -> Iterator[str]:
    git = config.git
    if not git.anonymous_access and git.push_auth == "none":
        yield "git.anonymous_access = false contradicts git.push_auth 'none'; use 'token'"
    yield from _tokens("git.push_tokens", git.push_tokens)


def _database(config: Config) -> Iterator[str]:
    if config.database.min_connection > config.database.max_connection:
        yield "database.min_connection must not exceed database.max_connection"


def _object_storage(config: Config) -> Iterator[str]:
    kind, s3 = config.object_storage.storage_type, config.object_storage.s3
    if kind == "local":
        return
    required = ["bucket"]
    if kind == "s3compatible":
        required += ["endpoint_url", "access_key_id", "secret_access_key"]
    elif bool(s3.access_key_id) != bool(s3.secret_access_key):
        yield "object_storage.s3 needs both access_key_id and secret_access_key, or neither"
    for key in required:
        if not getattr(s3, key):
            yield f"object_storage.s3.{key} is required when storage_type is {kind!r}"
    if s3.endpoint_url and not _is_plain_http_url(s3.endpoint_url):
        yield "object_storage.s3.endpoint_url must be an http or https URL with a host"
    if config.agent_capture.max_blob_bytes > _MAX_S3_COPY_BYTES:
        yield f"agent_capture.max_blob_bytes must be at most {_MAX_S3_COPY_BYTES} with a bucket"


def _capture(config: Config) -> Iterator[str]:
    capture = config.agent_capture
    if capture.enabled and config.git.push_auth is None:
        yield "agent_capture.enabled needs git.push_auth: the Review form has no capture API"
    yield from _tokens("agent_capture.ingest_tokens", capture.ingest_tokens)
    yield from _repeats("agent_capture.prices", "model", capture.prices)
    push_secrets = {token.token for token in config.git.push_tokens}
    for index, token in enumerate(capture.ingest_tokens):
        entry = f"agent_capture.ingest_tokens[{index}]"
        if token.tenant_id not in (None, capture.tenant_id):
            yield f"{entry}.tenant_id must equal agent_capture.tenant_id"
        if token.token in push_secrets:
            yield f"{entry}.token is also a push token; give it a secret of its own"


def _redaction(config: Config) -> Iterator[str]:
    options = re2.Options()
    options.log_errors = False
    for index, rule in enumerate(config.agent_capture.redact_patterns):
        entry = f"agent_capture.redact_patterns[{index}].pattern"
        try:
            if re2.compile(rule.pattern, options).search(""):
                yield f"{entry} matches empty text; it must ask for at least one character"
        except re2.error:
            yield f"{entry} is not valid in RE2, which has no lookaround or backreferences"


def _webhooks(config: Config) -> Iterator[str]:
    events = config.storage_events
    if events.enabled and config.git.push_auth is None:
        yield "storage_events.enabled needs git.push_auth: the Review form sends no webhooks"
    yield from _repeats("storage_events.targets", "id", events.targets)
    for index, target in enumerate(events.targets):
        entry = f"storage_events.targets[{index}]"
        if not _is_plain_http_url(target.url):
            yield f"{entry}.url must be an http or https URL with a host, no user and no fragment"
        if bool(target.agent_tenants) != bool(target.agent_repo_paths):
            yield f"{entry} needs both agent_tenants and agent_repo_paths, or neither"


def _tokens(name: str, tokens: Sequence[PushToken | IngestToken]) -> Iterator[str]:
    yield from _repeats(name, "name", tokens)
    yield from _repeats(name, "token", tokens)
    for index, token in enumerate(tokens):
        if token.token != token.token.strip():
            yield f"{name}[{index}].token starts or ends with a space, which HTTP cannot carry"


def _repeats(name: str, key: str, entries: Sequence[object]) -> Iterator[str]:
    first_seen: dict[str, int] = {}
    for index, entry in enumerate(entries):
        first = first_seen.setdefault(getattr(entry, key), index)
        if first != index:
            yield f"{name}[{index}].{key} repeats that of {name}[{first}]"


def _is_plain_http_url(url: str) -> bool:
    try:
        httpx.URL(url)  # What sends the requests is stricter about host names.
        parts = urlsplit(url)
        has_address = bool(parts.hostname) and parts.port != 0
    except (ValueError, httpx.InvalidURL):
        return False
    is_plain = "@" not in parts.netloc and "#" not in url and " " not in url and url.isprintable()
    return parts.scheme in ("http", "https") and has_address and is_plain

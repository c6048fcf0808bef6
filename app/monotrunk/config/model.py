"""The configuration as the program sees it: complete, valid and immutable.

Defaults and descriptions are in contract/schemas/config.yaml. Secrets are left out of `repr`.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class LogConfig:
    level: Literal["trace", "debug", "info", "warn", "warning", "error"]


@dataclass(frozen=True)
class ServerConfig:
    body_timeout_seconds: float
    shutdown_timeout_seconds: int
    max_connections: int
    ssh_max_connections: int = 256
    ssh_idle_seconds: float = 900
    public_url: str | None = None


@dataclass(frozen=True)
class ProtectedDirectory:
    path: str
    approvals: int
    checks: tuple[str, ...]
    approvers: tuple[str, ...]
    checkers: tuple[str, ...]


@dataclass(frozen=True)
class MonorepoConfig:
    root_dirs: tuple[str, ...]
    import_dir: str
    push_policy: Literal["trunk", "review"]
    max_push_commits: int
    sweep_budget: int
    max_queued_writes: int
    anonymous_writes_per_minute: int
    branches: bool = False
    tag_pushes: bool = False
    protected: tuple[ProtectedDirectory, ...] = ()


@dataclass(frozen=True)
class PushToken:
    name: str
    token: str = field(repr=False)
    paths: tuple[str, ...]


@dataclass(frozen=True)
class GitConfig:
    push_auth: Literal["token", "none"] | None
    anonymous_access: bool
    max_push_bytes: int
    max_processes: int
    compact_after_entries: int
    push_tokens: tuple[PushToken, ...]
    max_lfs_object_bytes: int = 5 * 1024**3
    ssh_receive_pack: bool = False


@dataclass(frozen=True)
class DatabaseConfig:
    db_url: str | None = field(repr=False)
    min_connection: int
    max_connection: int


@dataclass(frozen=True)
class LocalStorageConfig:
    root_dir: Path


@dataclass(frozen=True)
class S3Config:
    region: str | None
    bucket: str | None
    endpoint_url: str | None
    access_key_id: str | None = field(repr=False)
    secret_access_key: str | None = field(repr=False)


@dataclass(frozen=True)
class ObjectStorageConfig:
    storage_type: Literal["local", "s3", "s3compatible"]
    local: LocalStorageConfig
    s3: S3Config


@dataclass(frozen=True)
class IngestToken:
    name: str
    token: str = field(repr=False)
    paths: tuple[str, ...]
    tenant_id: str | None
    read_all: bool


@dataclass(frozen=True)
class RedactPatternSetting:
    name: str
    pattern: str


@dataclass(frozen=True)
class ModelPrice:
    model: str
    input: float
    cached_input: float | None
    output: float


@dataclass(frozen=True)
class AgentCaptureConfig:
    enabled: bool
    tenant_id: str
    deployment_id: str
    max_blob_bytes: int
    max_file_blobs_per_session: int
    max_events_per_batch: int
    max_event_bytes: int
    max_batch_bytes: int
    lease_ttl_seconds: int
    ingest_tokens: tuple[IngestToken, ...]
    retention_days: int | None = None
    redact: bool = False
    redact_patterns: tuple[RedactPatternSetting, ...] = ()
    prices: tuple[ModelPrice, ...] = ()


@dataclass(frozen=True)
class WebhookTarget:
    id: str
    url: str = field(repr=False)
    secret: str = field(repr=False)
    events: tuple[str, ...]
    agent_tenants: tuple[str, ...]
    agent_repo_paths: tuple[str, ...]
    git_paths: tuple[str, ...]
    lfs_paths: tuple[str, ...]
    oci_repositories: tuple[str, ...]
    include_unscoped_lfs: bool

    @property
    def signing_key(self) -> bytes:
        return bytes.fromhex(self.secret.removeprefix("hex:"))


@dataclass(frozen=True)
class StorageEventsConfig:
    enabled: bool
    installation_id: str | None
    max_in_flight: int
    connect_timeout_seconds: int
    request_timeout_seconds: int
    shutdown_grace_seconds: int
    targets: tuple[WebhookTarget, ...]


@dataclass(frozen=True)
class Config:
    base_dir: Path
    log: LogConfig
    server: ServerConfig
    monorepo: MonorepoConfig
    git: GitConfig
    database: DatabaseConfig
    object_storage: ObjectStorageConfig
    agent_capture: AgentCaptureConfig
    storage_events: StorageEventsConfig
    # Not a setting: what loading found legal but worth telling the operator.
    warnings: tuple[str, ...]

"""Load, override and validate the configuration."""

from monotrunk.config.loading import ConfigError, load_config, parse_config
from monotrunk.config.model import (
    AgentCaptureConfig,
    Config,
    DatabaseConfig,
    GitConfig,
    IngestToken,
    MonorepoConfig,
    ObjectStorageConfig,
    PushToken,
    S3Config,
    StorageEventsConfig,
    WebhookTarget,
)

__all__ = [
    "AgentCaptureConfig",
    "Config",
    "ConfigError",
    "DatabaseConfig",
    "GitConfig",
    "IngestToken",
    "MonorepoConfig",
    "ObjectStorageConfig",
    "PushToken",
    "S3Config",
    "StorageEventsConfig",
    "WebhookTarget",
    "load_config",
    "parse_config",
]

"""Where the data directory and the configuration file are when nobody says."""

import os
from pathlib import Path

from platformdirs import user_data_path


def default_data_dir() -> Path:
    if os.geteuid() == 0:
        # Root's home is closed to the unprivileged account that PostgreSQL runs as.
        return Path("/var/lib/monotrunk")
    return user_data_path("monotrunk")


def default_config_file(data_dir: Path | None) -> Path:
    return (data_dir or default_data_dir()) / "config.toml"


def make_data_dir(path: Path) -> None:
    """Creates `path` and its missing parents, privately. Existing ones are left as they are."""
    if path.is_dir():
        return
    make_data_dir(path.parent)
    path.mkdir(mode=0o700, exist_ok=True)
    if os.geteuid() == 0:
        # PostgreSQL's account must pass through, though it may not list the directory.
        path.chmod(0o711)

"""Where the data directory and the configuration file are when nobody says."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from monotrunk.errors import UserError

SERVE_LOCK = "serve.lock"


def default_data_dir() -> Path:
    # The client asks too, and Windows has no root.
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        # Root's home is closed to the unprivileged account that PostgreSQL runs as.
        return Path("/var/lib/monotrunk")
    return user_data_path("monotrunk")


def default_config_file(data_dir: Path | None) -> Path:
    return (data_dir or default_data_dir()) / "config.toml"


def make_data_dir(path: Path) -> None:
    """Creates `path` and its missing parents, privately. Existing ones are left as they are."""
    if re.search("[\n\udc80-\udcff]", str(path)):
        raise UserError("The data directory's path must be one line of UTF-8; choose another.")
    if path.is_dir():
        return
    make_data_dir(path.parent)
    path.mkdir(mode=0o700, exist_ok=True)
    if os.geteuid() == 0:
        # PostgreSQL's account must pass through, though it may not list the directory.
        path.chmod(0o711)


def require_own_data_dir(path: Path) -> None:
    """Only root could go on, and it would leave files that the server's account cannot read."""
    lock = path / SERVE_LOCK
    if os.geteuid() == 0 and lock.exists() and (owner := lock.stat().st_uid) != 0:
        raise UserError(
            f"The server in {path} runs as another account; "
            f"run this as that one, with `sudo -u '#{owner}'`."
        )

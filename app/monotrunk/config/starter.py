"""The first configuration of a new installation, with tokens of its own."""

import os
import secrets
from pathlib import Path

from monotrunk.config.locations import make_data_dir
from monotrunk.errors import UserError

PUSH_TOKEN_FILE = "secrets/push-token"
INGEST_TOKEN_FILE = "secrets/ingest-token"

_STARTER = f"""\
# monotrunk's settings. `monotrunk config validate` checks them; changes need a restart.

[monorepo]
branches = true
# Lets `git push --tags` work.
# tag_pushes = true

# Changes to this directory land only after a review.
# [[monorepo.protected]]
# path = "/project/pay"

[git]
push_auth = "token"
# Set to false to ask for a token on clones and reads too.
anonymous_access = true

[[git.push_tokens]]
name = "admin"
token = "${{file:${{base_dir}}/{PUSH_TOKEN_FILE}}}"
# paths = ["/project"]

[agent_capture]
enabled = true
# Clients mask keys, tokens and passwords before they upload.
redact = true

[[agent_capture.ingest_tokens]]
name = "agent"
token = "${{file:${{base_dir}}/{INGEST_TOKEN_FILE}}}"
read_all = true

# Without this table, a private PostgreSQL cluster runs in the data directory.
# [database]
# db_url = "${{file:${{base_dir}}/secrets/database-url}}"

# Without these tables, objects are files in the data directory.
# [object_storage]
# storage_type = "s3"
# [object_storage.s3]
# region = "eu-west-1"
# bucket = "my-bucket"
"""


def write_starter(file: Path, data_dir: Path) -> None:
    """Writes the starter configuration. Tokens that `data_dir` already has are kept."""
    if file.exists():
        raise UserError(f"{file} already exists; move it away first if you want a new one.")
    data_dir = data_dir.resolve()
    make_data_dir(data_dir)
    (data_dir / "secrets").mkdir(mode=0o700, exist_ok=True)
    for name in (PUSH_TOKEN_FILE, INGEST_TOKEN_FILE):
        if not (data_dir / name).exists():
            _write_private(data_dir / name, secrets.token_hex(32) + "\n")
    # Naming the directory lets `--config FILE` alone find the tokens. A file inside it says ".",
    # so that the directory can be moved.
    location = "." if file.resolve().parent == data_dir else str(data_dir)
    escaped = location.replace("\\", "\\\\").replace('"', '\\"')
    heading, _, tables = _STARTER.partition("\n\n")
    _write_private(file, f'{heading}\n\nbase_dir = "{escaped}"\n\n{tables}')


def _write_private(path: Path, text: str) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)

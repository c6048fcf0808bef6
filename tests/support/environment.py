"""Keeps child processes away from the developer's own settings and credentials."""

import os
import tempfile
from pathlib import Path

_INHERITED = ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "TMPDIR")


def clean_environment(home):
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {
        "HOME": str(home),
        "LC_ALL": "C.UTF-8",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def scratch_directory(parent=None, prefix="monotrunk-test-"):
    """A new directory that PostgreSQL's own account can pass through when tests run as root."""
    path = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).resolve()
    path.chmod(0o711)
    return path

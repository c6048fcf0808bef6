"""Keeps child processes away from the developer's own settings and credentials."""

import os
import shutil
import tempfile
from pathlib import Path

_INHERITED = ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "TMPDIR")
_MEMORY_DISK = Path("/dev/shm")
_ROOM_FOR_A_RUN = 8 * 1024**3


def clean_environment(home):
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {
        "HOME": str(home),
        "LC_ALL": "C.UTF-8",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def memory_disk():
    """A directory where fsync costs nothing, or None if there is none with enough room."""
    if not os.access(_MEMORY_DISK, os.W_OK) or os.statvfs(_MEMORY_DISK).f_flag & os.ST_NOEXEC:
        return None
    return _MEMORY_DISK if shutil.disk_usage(_MEMORY_DISK).free > _ROOM_FOR_A_RUN else None


def scratch_directory(parent=None, prefix="monotrunk-test-"):
    """A new directory that PostgreSQL's own account can pass through when tests run as root."""
    path = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).resolve()
    path.chmod(0o711)
    return path

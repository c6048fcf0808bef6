"""Whether the installed Git can do what the server asks of it."""

import re
import subprocess

from monotrunk.errors import UserError

_OLDEST = (2, 39)
_ADVICE = "install Git {}.{} or newer.".format(*_OLDEST)


def require_recent_git() -> None:
    """An older one serves clones, and fails only at the first merge."""
    try:
        said = subprocess.run(["git", "version"], capture_output=True, timeout=30).stdout
    except FileNotFoundError:
        raise UserError(f"git is not on PATH; {_ADVICE}") from None
    except (OSError, subprocess.TimeoutExpired):
        said = b""
    version = re.match(rb"git version (\d+)\.(\d+)", said)
    if version is None:
        raise UserError(f"The git on PATH does not tell its version; {_ADVICE}")
    major, minor = map(int, version.groups())
    if (major, minor) < _OLDEST:
        raise UserError(f"The git on PATH is {major}.{minor}, too old to merge with; {_ADVICE}")

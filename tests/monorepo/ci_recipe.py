"""The recipe in docs/ci.md, run as it is written."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "ci.md"

needs_recipe_tools = pytest.mark.skipif(
    not all(map(shutil.which, ["curl", "jq"])), reason="needs curl and jq"
)


@contextmanager
def running_recipe(workplace, variables):
    (recipe,) = re.findall(r"```bash\n(.*?)```", PAGE.read_text(), re.S)
    how = {"cwd": workplace.path, "env": workplace.environment | variables}
    with subprocess.Popen(["bash", "-c", recipe], start_new_session=True, **how) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)

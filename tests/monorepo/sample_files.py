"""Files with awkward names and contents, for the routes that download and search."""

import random

from tests.monorepo.repositories import clone, local, unique

LARGE = random.Random(0).randbytes(3_000_000)
AWKWARD_NAMES = [
    "--output=x",
    ":(top)a",
    "*",
    "a b",
    'q"; x=\\y',
    "line\nbreak\r\nx-evil: 1",
    "grüße/€.txt",
    "v1-3-gfdcff9b/in",
    "-d/-f",
]
FILES = {
    **{name: f"needle in {number}\n" for number, name in enumerate(AWKWARD_NAMES)},
    "README.md": "Needle\nÉCOLE\nécole\nЖДЯ\na.c\nabc\n--help\n-e\na\\Eb.\na\\Ebc\n(x\n",
    "page.html": "<script>alert(1)</script>\n",
    "empty": "",
    "binary": b"needle\0\n",
    "large.bin": b"\0" + LARGE,
    # Git sorts `src/` between these two.
    "src.py": "needle\n",
    "src0": "needle",
    "src/main.py": "needle = 1\nhay\nneedle = 22\nneedle = 333\n",
    "src/lib/util.py": "needle()\n",
    "src/lib/util.c": "needle();\n",
}


def publish_samples(git, api, root):
    """Pushes them below `root`, in two commits. Returns the path, a clone and the first commit."""
    path, source = f"{root}/{unique()}", local(git, FILES | {"src/main.py": "old needle\n"})
    first = source.head()
    (source.path / "link").symlink_to("needle")
    (source.path / "src0").chmod(0o755)
    source.commit(FILES)
    source("update-index", "--add", "--cacheinfo", f"160000,{first},module")
    source("commit", "--message", "Add a submodule")
    source("push", api.url(path), "main")
    return path, clone(git, api, path), first

"""Builds repositories quickly with `git fast-import`. The content is the same on every run."""

import random
import string
from collections.abc import Iterable, Iterator, Mapping

from tests.support import Git
from tools.benchmark.results import require

DIRECTORIES = 200
FILES_PER_DIRECTORY = 50
FILE_BYTES = 1024
EPOCH = 1_700_000_000

Files = Mapping[str, str]

_chance = random.Random(0)
_WORDS = [
    "".join(_chance.choices(string.ascii_lowercase, k=_chance.randint(2, 9))) for _ in range(4000)
]
_PROSE = " ".join(_chance.choices(_WORDS, k=3_000_000))


def text(number: int, size: int = FILE_BYTES) -> str:
    """Text that compresses as prose does. Costs one slice, so a load generator can call it."""
    start = number * FILE_BYTES % (len(_PROSE) - size)
    return f"{number} {_PROSE[start : start + size]}"[:size]


def directory_name(number: int) -> str:
    return f"d{number % DIRECTORIES:03}"


def usual_files(prefix: str = "", first_number: int = 0) -> dict[str, str]:
    """10,000 files of 1 KB in 200 directories."""
    return {
        f"{prefix}{directory_name(n)}/f{n // DIRECTORIES:02}.txt": text(first_number + n)
        for n in range(DIRECTORIES * FILES_PER_DIRECTORY)
    }


def new_repository(parent: Git, name: str, commits: Iterable[Files]) -> Git:
    parent("init", "--quiet", "--bare", name)
    repository = Git(parent.path / name)
    add_commits(repository, commits)
    return repository


def add_commits(repository: Git, commits: Iterable[Files]) -> None:
    """Puts them on `main`, each writing its files over those of the one before."""
    tip = repository("for-each-ref", "--format=%(objectname)", "refs/heads/main")
    repository("fast-import", "--quiet", input="".join(_fast_import_stream(tip, commits)))


def require_files(clone: Git, paths: Iterable[str]) -> None:
    present = set(clone("ls-tree", "-r", "--name-only", "main").splitlines())
    missing = set(paths) - present
    require(not missing, f"{len(missing)} acknowledged files are not in a clone")


def _fast_import_stream(tip: str, commits: Iterable[Files]) -> Iterator[str]:
    for number, files in enumerate(commits):
        yield f"commit refs/heads/main\ncommitter Bench <bench@localhost> {EPOCH + number} +0000\n"
        yield _data(f"Change {number}")
        if tip and number == 0:
            yield f"from {tip}\n"
        for path, content in files.items():
            yield f"M 100644 inline {path}\n{_data(content)}"


def _data(ascii_text: str) -> str:
    return f"data {len(ascii_text)}\n{ascii_text}\n"

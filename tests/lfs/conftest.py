import pytest

from tests.monorepo.repositories import unique
from tests.support.lfs import LfsGit

LIMIT = 10 * 1024 * 1024


@pytest.fixture(scope="session")
def server(lab):
    """Nobody reads without a token."""
    with lab.server({"git": {"max_lfs_object_bytes": LIMIT}}, form="private") as server:
        yield server


@pytest.fixture
def place():
    return f"/project/{unique()}"


@pytest.fixture
def content():
    """Bytes that no other test has."""
    return unique().encode() * 50


@pytest.fixture
def lfs_git(needs_git_lfs, tmp_path):
    return LfsGit(tmp_path / "lfs")

import pytest

from tests.monorepo.repositories import unique

LIMIT = 10 * 1024 * 1024


@pytest.fixture(scope="package")
def server(lab):
    """Nobody reads without a token."""
    # With a protected directory, there are branches and change lists everywhere.
    config = {"git": {"max_lfs_object_bytes": LIMIT}, "monorepo": {"protected": [{"path": "/doc"}]}}
    with lab.server(config, form="private") as server:
        yield server


@pytest.fixture
def place():
    return f"/project/{unique()}"


@pytest.fixture
def content():
    """Bytes that no other test has."""
    return unique().encode() * 50

import pytest

from tests.admin.contents import fill
from tests.capture.support import capture_config
from tests.support import Git


@pytest.fixture(scope="module")
def filled(lab, make_server):
    """A running server on the local store, and what it holds."""
    server = make_server(capture_config())
    return server, fill(server, Git(lab.new_directory()))

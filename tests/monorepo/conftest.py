"""One server per deployment form, shared by all modules. Tests keep apart by using `place`."""

import pytest

from tests.monorepo.api import Api
from tests.monorepo.repositories import local, publish, unique
from tests.monorepo.sample_files import publish_samples
from tests.support import PUSH_TOKEN, Git

# Each token's secret is its name followed by "-secret".
SCOPES = {
    "project": ["/project"],
    "leaf": ["/project/team/x"],
    "two": ["/doc", "/project/a_c"],
    "imports": ["/third-party"],
    "inside": ["/third-party/fixed/src"],
    "pass:word": [],
}
TOKENS = [
    {"name": "tester", "token": PUSH_TOKEN},
    *({"name": name, "token": f"{name}-secret", "paths": paths} for name, paths in SCOPES.items()),
]


def push_fixed_import(git, api):
    publish(git, api, "/third-party/fixed", {"README": "library\n", "src/lib.c": "int x;\n"})


@pytest.fixture(scope="package")
def trunk(lab):
    """Trunk with tokens. No test may change `/project/fixed` or `/third-party/fixed`."""
    with lab.server({"git": {"push_tokens": TOKENS}}) as server:
        api, git = Api(server), Git(lab.new_directory())
        fixed = local(git, {"a.txt": "a\n", "dir/b.txt": "b\n", "dir/sub/c.txt": "c\n"})
        (fixed.path / "link").symlink_to("a.txt")
        fixed("add", "link")
        fixed("update-index", "--add", "--cacheinfo", f"160000,{fixed.head()},module")
        fixed("commit", "--message", "Add a link and a submodule")
        fixed("push", api.url("/project/fixed"), "main")
        push_fixed_import(git, api)
        yield api


@pytest.fixture(scope="package")
def review(lab):
    with lab.server({"git": {"push_tokens": TOKENS}}, form="review") as server:
        api = Api(server)
        push_fixed_import(Git(lab.new_directory()), api)
        yield api


@pytest.fixture(scope="package")
def tokenless(lab):
    """Trunk under `push_auth = "none"`, with the nested import directory `/third-party/vendor`."""
    with lab.server({"monorepo": {"import_dir": "/third-party/vendor"}}, form="open") as server:
        yield Api(server, None)


@pytest.fixture(scope="package")
def private_trunk(lab):
    with lab.server({"git": {"push_tokens": TOKENS}}, form="private") as server:
        yield Api(server)


@pytest.fixture(scope="package")
def private_review(lab):
    config = {"git": {"push_tokens": TOKENS, "anonymous_access": False}}
    with lab.server(config, form="review") as server:
        yield Api(server)


@pytest.fixture
def api(request):
    """The server that an indirect parameter names."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def place():
    """A path that does not exist yet."""
    return f"/project/{unique()}"


@pytest.fixture
def import_path():
    return f"/third-party/{unique()}"


@pytest.fixture
def unchanged(trunk):
    """Fails the test if it moves the root tip."""
    before = trunk.tip()
    yield
    assert trunk.tip() == before


@pytest.fixture(scope="package", params=["/project", "/third-party"])
def samples(request, trunk, lab):
    """`publish_samples` in a directory, and in an ImportRepo. No test may change them."""
    return publish_samples(Git(lab.new_directory()), trunk, request.param)

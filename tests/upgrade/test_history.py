"""Clones that the first release made keep up with writes that bring history along."""

from tests.monorepo.api import Api, ok
from tests.monorepo.blame import authors
from tests.monorepo.repositories import grow
from tests.upgrade.contents import APP, LIBRARY
from tests.upgrade.test_writing import assert_sound


def test_old_clones_fast_forward_after_a_long_push_with_merges_and_a_move(old_trunk):
    api = Api(old_trunk.server)
    clones = {path: old_trunk.old_clone(path) for path in old_trunk.refs if path != LIBRARY}
    app, source = clones[APP], clones[f"{APP}/src"]

    def pull_everywhere():
        for path, clone in clones.items():
            clone("pull", "--ff-only")
            assert clone("rev-parse", "HEAD:") == clones["/"]("rev-parse", f"HEAD:{path[1:]}")

    # The branch starts at a commit whose copies have no link to it.
    app("switch", "--create", "early")
    app.environment["GIT_AUTHOR_NAME"] = "ann"
    app.commit({"src/new.py": "new\n", "lib/code.py": "code\n"})
    app.environment["GIT_AUTHOR_NAME"] = "merger"
    app("switch", "main")
    app("pull", "--ff-only")
    app("merge", "--no-ff", "--no-edit", "early")
    grow(app, 300, merge_every=50)
    app("push", "origin", "main")
    pull_everywhere()
    assert authors(clones["/"], "project/app/src/new.py") == [("ann", "new")]
    assert authors(source, "new.py") == [("ann", "new")]

    ok(api.move(APP, "lib", f"{APP}/src", "lib"))
    pull_everywhere()
    assert authors(source, "lib/code.py") == [("ann", "code")]

    app("mv", "src/lib", "doc/lib")
    app.commit({}, "Move it again")
    app("push", "origin", "main")
    pull_everywhere()
    assert authors(clones[f"{APP}/doc"], "lib/code.py") == [("ann", "code")]
    for clone in clones.values():
        clone("fsck", "--strict")
    assert_sound(old_trunk)

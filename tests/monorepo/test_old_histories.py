"""Malformed but harmless commits, and names and messages that are not UTF-8."""

import pytest

from tests.monorepo.api import ok
from tests.monorepo.repositories import (
    IDENTITY,
    clone,
    local,
    propose,
    publish,
    write_commit,
    write_object,
    write_tree,
)

DATE = "1700000000 +0000"
# Each line, and the name and address that a copy of its commit has.
AUTHORS = {
    f"<a@example.invalid> {DATE}": "unknown <a@example.invalid>",
    f"Ann {DATE}": "Ann <>",
    f"Ann<a@example.invalid> {DATE}": "Ann <a@example.invalid>",
    f"Ann <<a@example.invalid>> {DATE}": "Ann <a@example.invalid>",
    f"A>n <a@example.invalid> {DATE}": "An <a@example.invalid>",
    "Ann <a@example.invalid> 01700000000 +0000": "Ann <a@example.invalid>",
    "Ann <a@example.invalid> yesterday": "Ann <a@example.invalid>",
    f"Ann <a@example.invalid> {'9' * 30} +0000": "Ann <a@example.invalid>",
    f"{IDENTITY}\nauthor {IDENTITY}": "Test <test@example.invalid>",
}
LOOKALIKES = ("b\udce4r", "b\udcf6r")
LATIN_1 = {"author": f"Ren\udce9 <r@example.invalid> {DATE}", "headers": "encoding ISO-8859-1\n"}


def tree_with(repository, text, mode="100644"):
    inner = write_tree(repository, (mode, b"f", write_object(repository, "blob", text.encode())))
    return write_tree(repository, ("40000", b"dir", inner))


def old_history(repository):
    head = repository.head()
    for author in AUTHORS:
        head = write_commit(repository, tree_with(repository, author), head, author=author)
    return write_commit(repository, tree_with(repository, "last"), head, message="With\0NUL\n")


def test_an_import_takes_what_a_bare_repository_takes(trunk, git, import_path):
    repository = local(git, {"a": "a"})
    head = write_commit(repository, tree_with(repository, "", "100664"), old_history(repository))
    tag = write_object(repository, "tag", f"object {head}\ntype commit\ntag v1\n\nOld\n".encode())
    git("init", "--bare", "stock")
    for remote in (git.path / "stock", trunk.url(import_path)):
        repository("push", remote, f"{head}:refs/heads/main", f"{tag}:refs/tags/v1")
    assert clone(git, trunk, import_path)("rev-parse", "HEAD", "v1").split() == [head, tag]


def test_copies_of_old_commits_are_well_formed(trunk, git, place):
    publish(git, trunk, place, {"kept": "kept"})
    repository = publish(git, trunk, f"{place}/old", {"a": "a"})
    repository("push", "origin", f"{old_history(repository)}:main")
    for path in (place, f"{place}/old/dir"):
        copy = clone(git, trunk, path)
        copy("fsck", "--strict")
        authors = copy("log", "--skip=1", f"-{len(AUTHORS)}", "--format=%an <%ae>").splitlines()
        assert authors[::-1] == list(AUTHORS.values())


@pytest.mark.parametrize("name", ["plain", "naïve-日本"])
def test_copies_keep_the_meaning_of_another_encoding(trunk, git, place, name):
    """The path goes into a trailer, in the same message."""
    publish(git, trunk, place, {"kept": "kept"})
    repository = publish(git, trunk, f"{place}/{name}", {"a": "a"})
    tree = tree_with(repository, "text")
    head = write_commit(repository, tree, repository.head(), message="Caf\udce9\n", **LATIN_1)
    repository("push", "origin", f"{head}:main")
    shown = clone(git, trunk, place)("log", "-1", "--format=%an %B")
    assert shown == f"René Café\n\nMono-Source: {place}/{name}@{head}"
    assert clone(git, trunk, f"{place}/{name}/dir")("log", "--format=%an %s") == "René Café"


def test_a_change_list_keeps_the_meaning_of_another_encoding(review, git, place):
    repository = local(git, {"a": "a"})
    ok(review.merge(propose(repository, "main", remote=review.url(place))))
    tree, parent = tree_with(repository, "text"), repository.head()
    latin = write_commit(repository, tree, parent, message="Caf\udce9\n", **LATIN_1)
    repository("reset", "--hard", latin)
    link = propose(repository, "latin", remote=review.url(place))
    assert review.change_list(link)["title"] == "Café"
    ok(review.merge(link))
    assert clone(git, review, place)("log", "-1", "--format=%an %s") == "René Café"


def test_whatever_is_listed_can_be_read(trunk, git, import_path, place):
    names = [*LOOKALIKES, "b\ufffdr", "b\ufffdE4r", "\udce4" * 255, "d\udcff/\udcfe"]
    for path in (place, import_path):
        publish(git, trunk, path, {name: ascii(name) for name in names})
        waiting, read = [path], []
        while waiting:
            for item in ok(trunk.get("/tree", path=waiting.pop()))["tree_items"]:
                if item["content_type"] == "directory":
                    waiting.append(item["path"])
                else:
                    read.append(trunk.text(item["path"]))
        assert sorted(read) == sorted(map(ascii, names))


def test_an_edit_keeps_the_bytes_of_a_name(trunk, git, place):
    files = dict.fromkeys([*LOOKALIKES, "d\udcff/f"], "text")
    repository = publish(git, trunk, place, files)
    first, second, directory = trunk.names(place)
    assert (first, second, directory) == ("b\ufffdE4r", "b\ufffdF6r", "d\ufffdFF")
    ok(trunk.save(f"{place}/{first}", "saved"))
    ok(trunk.move(place, first, f"{place}/{directory}", first, is_directory=False))
    ok(trunk.delete(place, second, is_directory=False))
    ok(trunk.create(f"{place}/{directory}", "g"))
    repository("pull", "--ff-only")
    assert repository("ls-files", "-z") == "d\udcff/b\udce4r\0d\udcff/f\0d\udcff/g\0"
    assert (repository.path / "d\udcff/b\udce4r").read_text() == "saved"


def test_a_change_list_tells_such_names_apart(review, git, place):
    repository = local(git, dict.fromkeys(LOOKALIKES, "text"))
    link = propose(repository, "main", remote=review.url(place))
    assert review.changed_files(link) == {"b\ufffdE4r": "new", "b\ufffdF6r": "new"}

"""Git's endpoints: addressing, advertisements, protocol versions and kinds of clone."""

import gzip
import random
from urllib.parse import quote

import pytest
from dulwich.protocol import pkt_line

from tests.monorepo.api import ok
from tests.monorepo.repositories import clone, grow, local, publish, unique
from tests.monorepo.wire import (
    MAIN,
    NO_ID,
    advertised_refs,
    pack_of,
    post_service,
    push_body,
    push_report,
)


@pytest.mark.parametrize("suffix", ["", "/", ".git", ".git/"])
def test_spellings_of_a_url(trunk, git, suffix):
    assert clone(git, trunk, f"/project/fixed{suffix}").head() == trunk.tip("/project/fixed")


def test_the_root_can_be_cloned(trunk, git):
    assert clone(git, trunk, "/", "--depth=1").head() == trunk.tip("/")


def test_a_path_is_decoded_once_and_loses_one_suffix(trunk, git, place):
    for name in ("a%2Fb é", "c.git", "info/refs"):
        head = publish(git, trunk, f"{place}/{name}.git", {"a": name}).head()
        assert trunk.text(f"{place}/{name}/a") == name
        assert clone(git, trunk, f"{place}/{name}.git").head() == head
    encoded = trunk.http.get(
        f"/{quote('project/fixed', safe='')}/info/refs?service=git-upload-pack"
    )
    assert advertised_refs(encoded) == trunk.refs("/project/fixed")


@pytest.mark.parametrize("service", ["git-upload-pack", "git-receive-pack"])
@pytest.mark.parametrize("name", ["/a", "%2E/a", "%2E%2E", "a%5Cb", "a%00", "a%0Ab", "a%20"])
def test_a_path_must_be_canonical(trunk, service, name):
    response = trunk.http.get(f"/project/{name}/info/refs?service={service}")
    assert response.status_code == 400
    assert response.text.startswith("MONO_PATH_INVALID: ")


def test_a_path_must_be_utf8(trunk):
    assert trunk.http.get("/project/%FF/info/refs?service=git-upload-pack").status_code == 400


def test_there_is_no_dumb_protocol(trunk):
    response = trunk.http.get("/project/info/refs")
    assert (response.status_code, response.text.strip()) == (400, "missing service parameter")
    assert trunk.info_refs("/project", "git-upload-archive").status_code == 403
    assert trunk.http.get("/project/HEAD").status_code == 404


@pytest.mark.parametrize(
    "path", ["/project/fixed/a.txt", "/project/fixed/a.txt/b", "/project/fixed/module", "/other"]
)
def test_what_cannot_be_a_repository_is_not_found(trunk, path):
    assert trunk.info_refs(path).status_code == 404


def test_a_path_that_a_push_could_create_is_an_empty_repository(trunk, git, place, unchanged):
    stored = "SELECT (SELECT count(*) FROM git_ref), head_seq FROM git_repository WHERE id = 0"
    before = trunk.server.sql(stored)
    assert trunk.refs(place) == {}
    assert advertised_refs(trunk.info_refs(place, "git-receive-pack")) == {}
    assert clone(git, trunk, place)("symbolic-ref", "HEAD") == MAIN
    assert trunk.server.sql(stored) == before


def test_a_push_in_a_type_that_a_web_page_could_send_is_refused(trunk, git, place, unchanged):
    repository = local(git, {"a": "a"})
    body = push_body([(NO_ID, repository.head(), MAIN)], pack_of(repository, "HEAD"))
    as_form = {"content-type": "text/plain"}
    response = trunk.http.post(f"{place}/git-receive-pack", content=body, headers=as_form)
    assert response.status_code == 415


def test_the_probe_before_a_large_push_writes_nothing(trunk, place, unchanged):
    assert post_service(trunk, place, "git-receive-pack", b"0000").status_code == 200


def test_a_large_push_lands(trunk, git, place):
    content = random.Random(1).randbytes(2 * 1024 * 1024)
    publish(git, trunk, place, {"noise": content})
    assert (clone(git, trunk, place).path / "noise").read_bytes() == content
    ok(trunk.delete(*place.rsplit("/", 1)))


@pytest.mark.parametrize("version", [0, 2])
@pytest.mark.parametrize("root", ["/project", "/third-party"])
def test_kinds_of_clone(trunk, git, root, version):
    path, protocol = f"{root}/{unique()}", f"--config=protocol.version={version}"
    origin = publish(git, trunk, path, {"big": "".join(f"line {n}\n" for n in range(2000))})
    grow(origin, 5)
    origin("push")
    traced = origin.run(
        "-c", f"protocol.version={version}", "ls-remote", "--symref", env={"GIT_TRACE_PACKET": "1"}
    )
    assert ("< version 2" in traced.stderr) is (version == 2)
    assert traced.stdout.startswith(f"ref: {MAIN}\tHEAD\n")

    shallow = clone(git, trunk, path, protocol, "--depth=1")
    assert shallow("rev-list", "--count", "HEAD") == "1"
    shallow("fetch", "--deepen=2")
    assert shallow("rev-list", "--count", "HEAD") == "3"

    # A small edit of a large file travels as a delta on an object that is not in the pack.
    edited = (shallow.path / "big").read_text() + "one more\n"
    head = shallow.commit({"big": edited})
    shallow("push", "--thin")
    shallow("fetch", "--unshallow")
    assert shallow("rev-list", "--count", "HEAD") == "7"

    for kind in ("blob:none", "tree:0"):
        partial = clone(git, trunk, path, protocol, f"--filter={kind}", "--no-checkout")
        assert "\n?" in partial("rev-list", "--objects", "--missing=print", "HEAD")
        partial("checkout", "main")
        assert (partial.head(), (partial.path / "big").read_text()) == (head, edited)


def test_request_bodies_may_be_gzipped_and_chunked(trunk, git, place):
    def send(service, body):
        packed = gzip.compress(body)
        chunks = (packed[start : start + 7] for start in range(0, len(packed), 7))
        return post_service(trunk, place, service, chunks, **{"content-encoding": "gzip"})

    repository = local(git, {"a": "a"})
    head = repository.head()
    body = push_body([(NO_ID, head, MAIN)], pack_of(repository, head))
    assert push_report(send("git-receive-pack", body)) == {MAIN: "ok"}
    want = pkt_line(f"want {head}\n".encode()) + b"0000" + pkt_line(b"done\n")
    assert send("git-upload-pack", want).content.startswith(b"0008NAK\nPACK")


@pytest.mark.parametrize(
    "body",
    [
        b"zzzz",
        b"0003",
        b"0050short",
        pkt_line(b"not a command") + b"0000",
        pkt_line(f"{NO_ID} {'g' * 40} {MAIN}".encode()) + b"0000",
    ],
)
def test_a_malformed_push_is_a_bad_request(trunk, place, unchanged, body):
    assert post_service(trunk, place, "git-receive-pack", body).status_code == 400


@pytest.mark.parametrize("service", ["git-upload-pack", "git-receive-pack"])
def test_broken_gzip_is_a_bad_request(trunk, service):
    response = post_service(trunk, "/doc", service, b"not gzip", **{"content-encoding": "gzip"})
    assert response.status_code == 400

"""The batch API and the basic transfers, by hand."""

import socket

import pytest

from tests.lfs.conftest import LIMIT
from tests.monorepo.api import Api, at_once, ok
from tests.monorepo.repositories import clone, publish
from tests.support import PUSH_TOKEN, wait_until
from tests.support.lfs import LfsApi, oid_of, pointer_to
from tests.support.tokens import issue


@pytest.fixture
def lfs(server, place):
    return LfsApi(server, place)


def refusal(response):
    return response.status_code, response.json()["message"]


def traces_of(server, oid):
    """Its files, its row, and its entries in the list of garbage."""
    store = server.data_dir / "objects"
    return [
        *store.glob(f"lfs/*/{oid}*"),
        *store.glob(".incoming/*"),
        *server.sql("SELECT oid FROM monorepo_lfs_object WHERE oid = $1", oid),
        *server.sql("SELECT 1 FROM storage_garbage WHERE strpos(object_key, $1) > 0", oid),
    ]


def test_the_actions_of_a_batch_carry_the_object_up_and_down(server, lfs, content):
    bare, named = server.client(), {"oid": oid_of(content), "size": len(content)}
    actions = lfs.batch("upload", content).json()["objects"][0]["actions"]

    def follow(method, action, **options):
        return bare.request(method, action["href"], headers=action["header"], **options)

    assert follow("POST", actions["verify"], json=named).status_code == 404
    assert follow("PUT", actions["upload"], content=content).status_code == 200
    assert follow("POST", actions["verify"], json=named).status_code == 200
    assert follow("POST", actions["verify"], json=named | {"size": 1}).status_code == 422
    assert lfs.batch("upload", content).json()["objects"] == [named]
    (item,) = lfs.batch("download", content).json()["objects"]
    assert follow("GET", item["actions"]["download"]).content == content


@pytest.mark.parametrize("address", ["", "/.git", "/project", "/project/a.git", "/third-party/x"])
def test_every_spelling_of_an_address_is_served(server, lfs, content, address):
    lfs.put(content)
    answer = server.client(PUSH_TOKEN).get(f"{address}/info/lfs/content/{oid_of(content)}")
    assert answer.content == content


def test_a_directory_may_be_named_like_the_routes(server, git, place):
    path = f"{place}/info/lfs/content"
    pushed = publish(git, Api(server), path, {"a": "a"})
    assert clone(git, Api(server), path).head() == pushed.head()


def test_actions_lead_back_through_a_proxy(lfs, place, content):
    lfs.http.headers.update(
        {"host": "mono.example.com", "x-forwarded-proto": "https", "x-forwarded-prefix": "/mono"}
    )
    (item,) = lfs.batch("upload", content).json()["objects"]
    expected = f"https://mono.example.com/mono{place}.git/info/lfs/verify"
    assert item["actions"]["verify"]["href"] == expected


def test_an_object_is_stored_once_however_many_send_it(server, place, content):
    senders = [LfsApi(server, f"{place}/{number}") for number in range(4)]
    assert [each.status_code for each in at_once(lambda lfs: lfs.put(content), senders)] == [
        200
    ] * 4
    wait_until(lambda: len(traces_of(server, oid_of(content))) == 2)
    assert senders[0].can_read(content)


def test_an_empty_object_and_ranges(lfs, content):
    lfs.put(b"")
    lfs.put(content)
    assert (lfs.get(b"").status_code, lfs.get(b"").content) == (200, b"")
    part = lfs.get(content, range="bytes=7-20")
    assert (part.status_code, part.content) == (206, content[7:21])
    assert lfs.get(content, range="bytes=7-").content == content[7:]
    assert lfs.get(content, range=f"bytes={len(content)}-").status_code == 416


@pytest.mark.parametrize(
    ("wrong", "expected"),
    [
        ({"oid": "0" * 64}, (422, "the content's SHA-256 is not its oid")),
        ({"oid": "A" * 64}, (400, "oid must be 64 hexadecimal digits in lower case")),
        ({"size": 549}, (422, "the content is longer than its size of 549 bytes")),
        ({"size": 551}, (422, "the content has 550 bytes, not 551")),
        (
            {"size": LIMIT + 1},
            (413, f"the object exceeds {LIMIT} bytes (git.max_lfs_object_bytes)"),
        ),
    ],
)
def test_a_wrong_upload_leaves_nothing(server, lfs, content, wrong, expected):
    assert refusal(lfs.put(content, **wrong)) == expected
    wait_until(lambda: not traces_of(server, wrong.get("oid", oid_of(content))))


def test_an_upload_that_breaks_off_leaves_nothing(server, place, content):
    oid = oid_of(content)
    head = (
        f"PUT {place}/info/lfs/content/{oid}?size={LIMIT} HTTP/1.1\r\nhost: x\r\n"
        f"authorization: Bearer {PUSH_TOKEN}\r\ncontent-length: {LIMIT}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(head.encode() + bytes(LIMIT // 2))
        wait_until(lambda: len(traces_of(server, oid)) == 2)
    wait_until(lambda: not traces_of(server, oid))


def test_each_object_of_a_batch_is_judged_by_itself(lfs, content):
    lfs.put(content)
    known, unknown = oid_of(content), "1" * 64
    named = [(known, 550), (known, 1), (unknown, LIMIT), (unknown, LIMIT + 1), ("\0", 1)]
    objects = [{"oid": oid, "size": size} for oid, size in [*named, (unknown, -1)]]

    def codes(operation, **more):
        items = lfs.batch(operation, objects=objects, **more).json()["objects"]
        return [each.get("error", {}).get("code") for each in items]

    assert codes("download") == [None, 422, 404, 404, 422, 422]
    assert codes("upload") == [None, 422, None, 422, 422, 422]
    assert codes("upload", hash_algo="sha512") == [409] * 6
    assert lfs.batch("delete", content).status_code == 400
    assert lfs.batch("upload", *[content] * 1001).status_code == 413


def test_uploads_need_the_right_to_push(server, place, content):
    nobody = LfsApi(server, place, None).batch("download", content)
    assert (nobody.status_code, nobody.headers["lfs-authenticate"][:5]) == (401, "Basic")
    reader = LfsApi(server, place, issue(server, read=[place], write=[f"{place}/inner"]))
    forbidden = (403, f"token is not authorized for path {place}")
    assert refusal(reader.batch("upload", content)) == refusal(reader.put(content)) == forbidden


def test_the_raw_route_gives_the_content(server, lfs, place, content):
    api, path = Api(server), f"{place}/a.bin"
    ok(api.create(place, "a.bin", pointer_to(content)))
    before = api.get("/raw", path=path)
    assert before.text == pointer_to(content)
    lfs.put(content)

    def get(**headers):
        return api.http.get("/api/v1/raw", params={"path": path}, headers=headers)

    after = get(**{"if-none-match": before.headers["etag"]})
    assert (after.content, after.headers["etag"]) == (content, f'"{oid_of(content)}"')
    assert get(**{"if-none-match": after.headers["etag"]}).status_code == 304
    assert get(range="bytes=-9").content == content[-9:]
    assert api.get("/raw", path=path, pointer="true").text == pointer_to(content)

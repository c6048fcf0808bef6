"""Routes by form, the envelope, and the rejections that come before any route runs."""

import json
from urllib.parse import urlencode

import pytest

from tests.monorepo.api import ok, refusal

JSON = {"content-type": "application/json"}
FILE = {"is_directory": False, "name": "a", "path": "/project", "content": ""}
MOVE = {"from_path": "/doc", "from_name": "a", "to_path": "/doc", "to_name": "b"}
SAVE = {"path": "/doc/a", "content": "", "commit_message": "m"}
BODY_ROUTES = [
    "/create-entry",
    "/delete-entry",
    "/move-entry",
    "/edit/save",
    "/path/provision",
    "/tags",
    "/import-repo/remove",
]


@pytest.fixture(scope="module")
def stranger(trunk):
    """Has no token, which shows that these rejections precede authorization."""
    return trunk.using(None)


def plain(response):
    assert response.headers["content-type"] == "text/plain; charset=utf-8"
    return response.status_code, response.text


def test_envelopes_are_compact_and_keep_their_key_order(trunk):
    success = trunk.get("/blob", path="/project/fixed/a.txt")
    assert success.text == '{"req_result":true,"data":"a\\n","err_message":""}'
    assert success.headers["content-type"] == "application/json"
    failure = trunk.get("/tree", path="/no")
    assert failure.text == (
        '{"req_result":false,"data":null,"err_message":"tree path not found: /no"}'
    )


@pytest.mark.parametrize(
    ("sent", "echoed"), [("a b-1", True), ("x" * 128, True), ("x" * 129, False)]
)
def test_a_short_request_id_is_echoed(trunk, sent, echoed):
    response = trunk.http.get("/api/v1/tree", headers={"x-request-id": sent})
    assert (response.headers["x-request-id"] == sent) is echoed


@pytest.mark.parametrize("route", BODY_ROUTES)
def test_bodies_that_cannot_be_read(stranger, route):
    def post(content, headers):
        return plain(stranger.http.post(f"/api/v1{route}", content=content, headers=headers))

    unlabelled = (415, "Expected request with `Content-Type: application/json`")
    assert post(b"{}", {}) == unlabelled
    assert post(b"{}", {"content-type": "text/plain"}) == unlabelled
    too_large = (413, "Failed to buffer the request body: length limit exceeded")
    assert post(b" " * (2 * 1024 * 1024 + 1), JSON) == too_large
    assert post(iter([b" " * 1024 * 1024] * 3), JSON) == too_large
    for content in (b"", b"{", b'{"path":"\xff"}', b'{"path":"\\ud83d"}'):
        status, text = post(content, JSON)
        assert status == 400
        assert text.startswith("Failed to parse the request body as JSON: ")
    assert post(b"[]", JSON)[0] == 422
    assert post(b"[" * 300 + b"]" * 300, JSON)[0] == 422


@pytest.mark.parametrize(
    "label", ["application/json; charset=utf-8", "application/vnd.x+json", "Application/JSON"]
)
def test_other_json_labels_are_accepted(trunk, label):
    options = {"content": b'{"path":"/project"}', "headers": {"content-type": label}}
    assert ok(trunk.http.post("/api/v1/path/provision", **options))["created"] is False


def test_a_body_of_exactly_the_limit_is_read(trunk):
    content = b'{"path":"/project"}'.ljust(2 * 1024 * 1024)
    assert ok(trunk.http.post("/api/v1/path/provision", content=content, headers=JSON))


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("/create-entry", {"name": "a", "path": "/project"}, "is_directory"),
        ("/create-entry", FILE | {"is_directory": "true"}, "is_directory"),
        ("/create-entry", FILE | {"name": None}, "name"),
        ("/create-entry", FILE | {"content": 1}, "content"),
        ("/create-entry", FILE | {"skip_build": None}, "skip_build"),
        ("/create-entry", FILE | {"mode": None}, "mode"),
        ("/create-entry", FILE | {"mode": "try_reuse"}, "mode"),
        ("/create-entry", FILE | {"mode": {"try_reuse": 1}}, "mode"),
        ("/delete-entry", {"path": "/doc"}, "name"),
        ("/delete-entry", {"path": "/doc", "name": "a", "is_directory": None}, "is_directory"),
        ("/move-entry", MOVE | {"to_path": 1}, "to_path"),
        ("/edit/save", {"path": "/doc/a", "content": ""}, "commit_message"),
        ("/edit/save", SAVE | {"content": None}, "content"),
        ("/path/provision", {}, "path"),
        ("/tags", {"message": "m"}, "name"),
        ("/import-repo/remove", {"path": "/third-party/a", "cleanup_id": "1"}, "cleanup_id"),
        ("/import-repo/remove", {"path": "/third-party/a", "cleanup_id": 1.5}, "cleanup_id"),
        ("/import-repo/remove", {"path": "/third-party/a", "cleanup_id": 2**63}, "cleanup_id"),
        ("/import-repo/remove", {"path": "/third-party/a", "cleanupId": 1}, "cleanupId"),
    ],
)
def test_a_wrong_shape_names_the_field(stranger, route, body, field):
    status, text = plain(stranger.post(route, **body))
    assert status == 422
    assert text.startswith("Failed to deserialize the JSON body into the target type: ")
    assert field in text


@pytest.mark.parametrize(
    ("query", "key"),
    [
        ("per_page=1&path=/", "page"),
        ("page=1&path=/", "per_page"),
        ("page=1&per_page=1", "path"),
        ("page=x&per_page=1&path=/", "page"),
        ("page=&per_page=1&path=/", "page"),
        ("page=1.5&per_page=1&path=/", "page"),
        ("page=1&per_page=-1&path=/", "per_page"),
        (f"page={2**64}&per_page=1&path=/", "page"),
    ],
)
def test_a_bad_query_names_the_key(stranger, query, key):
    status, text = plain(stranger.http.get(f"/api/v1/tags/list?{query}"))
    assert status == 400
    assert text.startswith("Failed to deserialize query string: ")
    assert key in text


@pytest.mark.parametrize(
    ("method", "route", "allowed"),
    [
        ("POST", "/tags/list", {"GET", "HEAD"}),
        ("GET", "/tags", {"POST"}),
        ("PUT", "/tags/v1", {"GET", "HEAD", "DELETE"}),
        ("GET", "/create-entry", {"POST"}),
        ("DELETE", "/import-repo/remove", {"POST"}),
    ],
)
def test_a_wrong_method_lists_the_right_ones(stranger, method, route, allowed):
    response = stranger.http.request(method, f"/api/v1{route}")
    assert (response.status_code, response.content) == (405, b"")
    assert set(response.headers["allow"].replace(" ", "").split(",")) == allowed


def test_unknown_fields_and_null_strings_are_ignored(trunk, place):
    nulls = {"author_username": None, "author_email": None}
    ok(trunk.create(place, "a", surprise=[1], skip_build=True, mode="force_create", **nulls))
    assert trunk.names(place, surprise="1") == ["a"]


@pytest.mark.parametrize("route", ["/tree/", "/tags/", "/tags/list/", "//tree", ""])
def test_nothing_redirects(trunk, route):
    assert trunk.get(route).status_code == 404


def test_each_form_mounts_only_its_own_routes(trunk, review):
    trunk_paths, review_paths = (set(api.server.document["paths"]) for api in (trunk, review))
    for route in ("/path/provision", "/import-repo/remove"):
        assert f"/api/v1{route}" in trunk_paths - review_paths
        assert review.post(route, path="/third-party/a").status_code == 404
    only_review = review_paths - trunk_paths
    assert len(only_review) == 9
    for path in only_review:
        for method in review.server.document["paths"][path]:
            assert trunk.http.request(method, path.format(link="AAAAAAAA")).status_code == 404
    assert not [path for path in review_paths if "capture" in path]


def test_the_document_declares_what_clients_rely_on(trunk):
    paths = trunk.server.document["paths"]

    def statuses(route):
        return set(map(int, paths[f"/api/v1{route}"]["post"]["responses"]))

    assert set(paths["/api/v1/tags/list"]) == {"get"}
    assert 201 not in statuses("/tags")
    assert statuses("/path/provision") >= {200, 400, 401, 403, 409}
    assert statuses("/import-repo/remove") >= {200, 400, 401, 403, 404, 409, 500}
    assert all(statuses(route) >= {200, 400, 413, 415, 422} for route in BODY_ROUTES)


def test_the_calls_of_libras_browser(trunk, place):
    """Form-encoded queries, null content, and no `is_directory` on delete and move."""

    def send(method, route, body=None, **query):
        address = f"/api/v1{route}?{urlencode(query)}"
        return trunk.http.request(method, address, content=body and json.dumps(body), headers=JSON)

    folder = {"is_directory": True, "name": "my docs+", "path": place, "content": None}
    ok(send("POST", "/create-entry", folder | {"skip_build": True}))
    spaced = f"{place}/my docs+"
    assert ok(send("GET", "/tree", path=spaced))["tree_items"][0]["path"] == f"{spaced}/.gitkeep"

    ok(send("POST", "/tags", {"name": "svc/v1", "path_context": spaced}))
    (tag,) = ok(send("GET", "/tags/list", page=1, per_page=50, path=spaced))["items"]
    assert [type(value) for value in tag.values()] == [str] * 7
    assert ok(send("DELETE", "/tags/svc%2Fv1", path=spaced))["deleted_tag"] == "svc/v1"

    move = {"from_path": place, "from_name": "my docs+", "to_path": place, "to_name": "docs"}
    ok(send("POST", "/move-entry", move))
    ok(send("POST", "/delete-entry", {"path": place, "name": "docs"}))
    assert refusal(send("GET", "/tree", path=f"{place}/docs"))[0] == 404

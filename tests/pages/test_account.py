import pytest

from tests.pages.visitor import Visitor
from tests.support import INGEST_TOKEN, PUSH_TOKEN, wait_until
from tests.support.ssh import new_public_key
from tests.support.tokens import admin_token, issue, issue_token


@pytest.fixture(scope="module")
def server(make_server):
    return make_server({"git": {"anonymous_access": False}})


def is_signed_in(visitor):
    return visitor.http.get("/-/tokens").status_code == 200


def test_an_empty_server_says_how_to_fill_it(server):
    home = Visitor(server, admin_token(server)).get("/")
    assert f"git push {server.url}/project/hello HEAD:main" in home.text


def test_the_cookie_holds_no_token_and_opens_only_pages(server):
    visitor = Visitor(server)
    cookie = visitor.post("/-/login", token=f" {PUSH_TOKEN}\r\n").response.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert PUSH_TOKEN not in cookie and "Secure" not in cookie
    visitor.get("/project")
    visitor.get("/api/v1/tree?path=/", 401)
    visitor.get("/project/info/refs?service=git-upload-pack", 401)
    (secret,) = visitor.http.cookies.values()
    assert server.client(secret).get("/api/v1/me").status_code == 401


def test_behind_tls_the_cookie_is_secure_and_keeps_to_its_sub_path(server):
    headers = {"x-forwarded-proto": "https", "x-forwarded-prefix": "/mono"}
    answer = Visitor(server, **headers).post("/-/login", token=PUSH_TOKEN, next="project?a=b")
    assert answer.response.headers["location"] == "/mono/project?a=b"
    assert {"Secure", "Path=/mono"} <= set(answer.response.headers["set-cookie"].split("; "))


@pytest.mark.parametrize(
    "following", ["//far.invalid", "\\far", "../up", "..#up", "a/%2E%2e/b", "a\r\nb: c"]
)
def test_signing_in_leads_nowhere_else(server, following):
    answer = Visitor(server).post("/-/login", token=PUSH_TOKEN, next=following)
    assert answer.response.headers["location"] == "../"


@pytest.mark.parametrize("token", ["", "wrong", "mt_" + "0" * 48])
def test_an_unknown_token_is_named_as_the_cause(server, token):
    answer = Visitor(server).post("/-/login", token=token)
    assert (answer.status, "set-cookie" in answer.response.headers) == (403, False)
    assert "unknown, revoked or expired" in answer.text


def test_each_kind_of_token_opens_its_own_pages(server):
    Visitor(server, PUSH_TOKEN).get("/-/sessions", 401)
    producer = Visitor(server, INGEST_TOKEN)
    for address in ("/", "/-/sessions", "/-/search?q=a"):
        producer.get(address)
    assert "does not open this page" in producer.get("/project", 401).text


def test_a_sign_in_holds_on_another_node_and_ends_with_its_token(server, make_server):
    token = issue_token(server)
    visitor, elsewhere = Visitor(server, token["token"]), Visitor(make_server(beside=server))
    elsewhere.http.cookies = visitor.http.cookies
    assert is_signed_in(elsewhere)
    admin = Visitor(server, admin_token(server))
    assert admin.submit(admin.get("/-/tokens"), revoke=token["id"]).status == 303
    assert not is_signed_in(visitor)
    wait_until(lambda: not is_signed_in(elsewhere))


def test_signing_out_or_running_out_ends_a_copy_of_the_cookie_too(server):
    visitor, copy, idle = Visitor(server, PUSH_TOKEN), Visitor(server), Visitor(server, PUSH_TOKEN)
    copy.http.cookies = dict(visitor.http.cookies)
    assert is_signed_in(copy)
    visitor.post("/-/logout", proof=visitor.get("/").field("proof"))
    assert not is_signed_in(copy) and is_signed_in(idle)
    server.sql("UPDATE auth_sign_in SET expires_at = now() - interval '1 second'")
    assert not is_signed_in(idle)
    Visitor(server, PUSH_TOKEN)
    assert server.sql("SELECT count(*) FROM auth_sign_in")[0][0] == 1


def test_a_form_from_elsewhere_does_nothing(server):
    admin, other = Visitor(server, admin_token(server)), Visitor(server, PUSH_TOKEN)
    page = admin.get("/-/tokens")
    for proof in ("", other.get("/").field("proof")):
        assert admin.post("/-/tokens", proof=proof, label="forged").status == 403
        assert admin.post("/-/logout", proof=proof).status == 403
    admin.http.headers["sec-fetch-site"] = "same-site"
    assert admin.submit(page, label="forged").status == 403
    assert "forged" not in admin.get("/-/tokens").text
    for headers in ({"origin": "http://far.invalid"}, {"sec-fetch-site": "cross-site"}):
        assert Visitor(server, **headers).post("/-/login", token=PUSH_TOKEN).status == 403
    assert Visitor(server, origin=server.url).post("/-/login", token=PUSH_TOKEN).status == 303


def test_a_holder_issues_only_narrower_tokens_and_keeps_a_refused_form(server):
    own = issue(server, owner="dev", write=["/project"], expires_at="2999-01-01T00:00:00Z")
    holder = Visitor(server, own)
    page = holder.get("/-/tokens")
    refused = holder.submit(page, label="for CI", read="/project", write="/doc")
    assert (refused.status, refused.field("label")) == (403, "for CI")
    assert "wider than the issuing token" in refused.text
    issued = holder.submit(page, read="/project/a/\r\n\r\n /project/b", write="/project/a")
    me = server.client(issued.texts("pre")[0]).get("/api/v1/me").json()
    assert (me["owner"], me["read"]) == ("dev", ["/project/a", "/project/b"])
    assert (me["write"], me["expires_at"]) == (["/project/a"], "2999-01-01T00:00:00Z")


def test_a_holder_adds_and_removes_keys_of_its_own_token_only(server):
    token = issue_token(server, owner="with-keys")
    holder = Visitor(server, token["token"])
    address = holder.get("/-/tokens").link("SSH keys")
    page = holder.get(address)
    refused = holder.submit(page, key="-----BEGIN KEY-----\r\nprivate")
    assert (refused.status, "private" in refused.html) == (400, False)
    assert holder.submit(page, key=f"{new_public_key('<b>laptop').strip()}\r\n").status == 303
    page = holder.get(address)
    assert page.texts("bdi", "title") == ["<b>laptop"]
    other = Visitor(server, issue(server, owner="other"))
    other.get(address, 404)
    proof = other.get("/").field("proof")
    assert other.post(address, proof=proof, remove=page.field("remove")).status == 404
    assert holder.submit(page, remove=page.field("remove")).status == 303
    assert "No keys" in holder.get(address).text

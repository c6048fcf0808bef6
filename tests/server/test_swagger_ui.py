import json
import os
import re
import shutil
import subprocess
from urllib.parse import urljoin

import pytest

from tests.support.browser import CHROMIUM
from tests.support.environment import clean_environment

PROXIED = "https://proxy.invalid/mono"


@pytest.fixture(scope="module")
def server(make_server):
    return make_server()


@pytest.mark.parametrize("path", ["/swagger-ui", "/swagger-ui/"])
def test_all_that_the_page_loads_comes_from_this_server_under_any_sub_path(server, path):
    client = server.client()
    page = client.get(path)
    assert "default-src 'self'" in page.headers["content-security-policy"]
    addresses = re.findall(r'(?:src|href)="([^"]*)"', page.text)
    assert len(addresses) == 4
    for address in addresses:
        followed = urljoin(PROXIED + path, address)
        assert followed.startswith(f"{PROXIED}/swagger-ui/")
        assert client.get(followed.removeprefix(PROXIED)).status_code == 200


@pytest.mark.parametrize(
    ("prefix", "servers", "location"),
    [
        ("/a/mono/", [{"url": "/a/mono"}], "/a/mono/swagger-ui"),
        ("//elsewhere.invalid", None, "./swagger-ui"),
        ("/\\elsewhere.invalid", None, "./swagger-ui"),
        ("", None, "./swagger-ui"),
    ],
)
def test_a_proxy_may_name_its_sub_path_but_no_other_host(server, prefix, servers, location):
    client = server.client(headers={"x-forwarded-prefix": prefix})
    assert client.get("/api/openapi.json").json().get("servers") == servers
    assert f'href="{location}"' in client.get("/").text


@pytest.mark.skipif(not shutil.which("node"), reason="node is not on PATH")
def test_trying_it_out_stays_under_the_sub_path(server):
    browser = f"""
        const document = {{ currentScript: {{ src: "{PROXIED}/swagger-ui/start.js" }} }};
        const fetch = async (from) => ({{ json: () => ({{ from }}) }});
        const SwaggerUIBundle = (options) => console.log(JSON.stringify(options.spec));
    """
    script = browser + server.client().get("/swagger-ui/start.js").text
    shown = json.loads(subprocess.check_output(["node", "-e", script]))
    assert shown == {"from": f"{PROXIED}/api/openapi.json", "servers": [{"url": PROXIED}]}


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
def test_a_browser_shows_the_operations(server, tmp_path):
    options = [
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--user-data-dir={tmp_path}",
        "--virtual-time-budget=20000",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    page = subprocess.run(
        [CHROMIUM, *options, "--dump-dom", f"{server.url}/swagger-ui"],
        env=clean_environment(tmp_path),
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout
    assert set(re.findall(r'data-path="([^"]*)"', page)) >= server.document["paths"].keys()

import os
import re
import shutil
import subprocess

import pytest

from tests.support.environment import clean_environment


@pytest.fixture(scope="module")
def server(make_server):
    return make_server()


def test_the_page_and_all_it_loads_come_from_this_server(server):
    client = server.client()
    page = client.get("/swagger-ui")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    addresses = re.findall(r'(?:src|href)="([^"]*)"', page.text)
    assert len(addresses) == 4
    for address in addresses:
        assert address.startswith("/swagger-ui/")
        assert client.get(address).status_code == 200


def test_the_bare_address_leads_to_the_page(server):
    response = server.client().get("/")
    assert (response.status_code, response.headers["location"]) == (307, "/swagger-ui")


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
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
        ["chromium", *options, "--dump-dom", f"{server.url}/swagger-ui"],
        env=clean_environment(tmp_path),
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout
    assert set(re.findall(r'data-path="([^"]*)"', page)) >= server.document["paths"].keys()

"""A newcomer's way through the pages, in Chromium, on a server that `tools/demo` filled."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import CHROMIUM
from tests.support.environment import clean_environment
from tests.support.proxy import Proxy
from tests.support.tokens import admin_token, issue

ROOT = Path(__file__).parents[2]
SAMPLE = "/project/sample"
PROMPT = "Finance says our tax is sometimes a cent off theirs"
FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("chromium is not on PATH; tools/test installs it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture(scope="module")
def server(browser, make_server):
    server = make_server({"monorepo": {"protected": [{"path": "/release"}]}})
    token_file = server.directory / "token"
    token_file.write_text(issue(server, owner="dev", write=["/project"]))
    demo = subprocess.run(
        [sys.executable, "-m", "tools.sample", "--server", server.url, "--token-file", token_file],
        cwd=ROOT,
        env=clean_environment(server.directory),
        capture_output=True,
        text=True,
    )
    assert f"{server.url}{SAMPLE}" in demo.stdout, demo.stderr
    return server


@pytest.fixture(scope="module")
def home(server):
    """Under a sub-path, by a proxy that strips it and tells the server nothing."""

    def strip(link, data, is_request):
        if is_request and (line := re.match(rb"(GET|POST) (/mono/)?", data)):
            return line[1] + (b" /" if line[2] else b" /-/outside") + data[line.end() :]
        return data

    with Proxy.to_http(server.url) as proxy:
        proxy.tamper = strip
        yield f"{proxy.url}/mono/"


@pytest.fixture(scope="module")
def page(browser, server, home):
    """Signed in. The browser would report whatever the pages' own policy blocks."""
    page, complaints = browser.new_page(base_url=home), []
    page.on("console", lambda said: said.type == "error" and complaints.append(said.text))
    page.on("pageerror", complaints.append)
    page.goto("./")
    page.get_by_role("banner").get_by_role("link", name="Sign in").click()
    page.get_by_label("Token").fill(admin_token(server))
    page.keyboard.press("Enter")
    page.wait_for_url(home)
    yield page
    assert complaints == []


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name).first.click()


def test_from_a_directory_to_a_line_to_its_prompt_to_its_commit(page, home):
    page.goto("./")
    follow(page, re.compile("^sample$"))
    expect(page.locator("aside .command pre")).to_have_text(f"git clone {home}{SAMPLE[1:]}")
    for name in ("invoice.py", "Blame", PROMPT):
        follow(page, name)
    expect(page.locator(":target")).to_contain_text(PROMPT)
    expect(page.locator(":target")).to_be_in_viewport()
    follow(page, "Round tax half up")
    expect(page.locator(".diff .banner").first).to_contain_text(PROMPT)
    expect(page.locator(".diff .added").first).to_contain_text("ROUND_HALF_UP")


def test_a_search_leads_to_a_line_and_shift_makes_it_a_range(page):
    page.goto("./")
    page.keyboard.press("/")
    page.keyboard.type("half up\n")
    expect(page.locator(".snippet mark").first).to_have_text("half")
    follow(page, "Sample: totals and tax")
    expect(page.locator(":target")).to_contain_text("half up")
    page.goto("./-/search?q=quantize")
    follow(page, "exact.quantize")
    page.locator("#L37 a").click(modifiers=["Shift"])
    assert page.url.endswith("#L37-L39")
    page.reload()
    expect(page.locator(".chosen")).to_have_count(3)


def test_reviewing_and_merging_a_change_list(page):
    page.goto("./-/reviews")
    follow(page, "Charge a fee")
    expect(page.locator(".banner")).to_contain_text("Charge 1% for each month")
    page.locator(".added", has_text="def late_fee").get_by_role("link").click()
    page.get_by_label("Comment on line").fill("By the **month** is right.")
    page.get_by_role("button", name="Comment on line").click()
    expect(page.locator(".added:has-text('def late_fee') + .thread strong")).to_have_text("month")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".verdict")).to_contain_text("root approved")
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("h1 .tag")).to_have_text("Merged")
    page.goto(f".{SAMPLE}/invoice.py")
    expect(page.locator(".lines")).to_contain_text("def late_fee")


def test_issuing_and_revoking_a_token(page, server):
    page.goto("./-/tokens")
    page.get_by_label("Label").fill("for CI")
    page.get_by_label("Writes").fill(SAMPLE)
    page.get_by_role("button", name="Issue").click()
    holder = server.client(page.locator("#issued pre").inner_text())
    assert holder.get("/api/v1/me").json()["write"] == [SAMPLE]
    row = page.get_by_role("listitem").filter(has_text="for CI")
    row.get_by_text("Revoke", exact=True).click()
    row.get_by_role("button", name="for good").click()
    expect(row).to_have_count(0)
    assert holder.get("/api/v1/me").status_code == 401


def test_no_page_is_wider_than_a_phone(page):
    size = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 700})
    for address in ("/", f"{SAMPLE}/invoice.py?view=blame", "/-/sessions/1", "/-/usage"):
        assert page.goto(f".{address}").ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
    page.set_viewport_size(size)

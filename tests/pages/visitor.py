"""The pages over plain HTTP, as a browser without JavaScript would use them."""

from html.parser import HTMLParser
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import httpx

VOID = {"br", "hr", "img", "input", "link", "meta", "wbr"}


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.response, self.status, self.html = response, response.status_code, response.text
        self.elements = []  # Each is its tag, its attributes and the pieces of its text.
        self._open = []
        if response.headers.get("content-type", "").startswith("text/html"):
            self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes), []))
        if tag not in VOID:
            self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        while tag in (each[0] for each in self._open) and self._open.pop()[0] != tag:
            pass

    def handle_data(self, data):
        for _, _, text in self._open:
            text.append(data)

    @property
    def text(self):
        return " ".join(self.texts("main")[0].split())

    def texts(self, tag, class_name=None):
        return [
            "".join(text)
            for name, attributes, text in self.elements
            if name == tag and class_name in (None, *(attributes.get("class") or "").split())
        ]

    def values(self, attribute):
        return [each[attribute] for _, each, _ in self.elements if each.get(attribute)]

    def address(self, reference):
        return urljoin(str(self.response.url), reference)

    def link(self, label):
        found = (each for tag, each, text in self.elements if tag == "a" and label in "".join(text))
        return self.address(next(found)["href"])

    def field(self, name):
        return next(each["value"] for _, each, _ in self.elements if each.get("name") == name)


class Visitor:
    def __init__(self, server, token=None, **headers):
        self.url = server.url
        self.http = httpx.Client(base_url=self.url, trust_env=False, verify=False, headers=headers)
        server._clients.append(self.http)
        if token:
            assert self.post("/-/login", token=token).status == 303

    def get(self, address, status=200, **query):
        page = Page(self.http.get(address, params=query or None))
        assert page.status == status, (address, page.status)
        return page

    def post(self, address, **fields):
        return Page(self.http.post(address, data=fields))

    def submit(self, page, **fields):
        """To the page's own address, with the proof that it carries."""
        return self.post(page.response.url.path, proof=page.field("proof"), **fields)

    def crawl(self):
        """Every page that links lead to from the home page, by address. Each must answer 200."""
        pages, waiting = {}, [f"{self.url}/"]
        while waiting:
            if (address := waiting.pop()) in pages:
                continue
            pages[address] = page = self.get(address)
            for reference in (*page.values("href"), *page.values("src")):
                target = urldefrag(page.address(reference)).url
                is_again = parse_qs(urlsplit(target).query).keys() & {"next", "line"}
                if target.startswith(f"{self.url}/") and "swagger" not in target and not is_again:
                    waiting.append(target)
        return pages

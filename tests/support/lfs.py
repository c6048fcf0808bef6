"""Git LFS, through its real client and by hand."""

import hashlib
from urllib.parse import quote

from tests.support.forms import PUSH_TOKEN
from tests.support.git import Git

ATTRIBUTES = {".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n"}


class LfsGit(Git):
    """Git as it is after `git lfs install`."""

    settings = Git.settings | {
        "filter.lfs.process": "git-lfs filter-process",
        "filter.lfs.required": "true",
        "lfs.transfer.maxretries": "1",
    }


def oid_of(content):
    return hashlib.sha256(content).hexdigest()


def pointer_to(content):
    version = "version https://git-lfs.github.com/spec/v1"
    return f"{version}\noid sha256:{oid_of(content)}\nsize {len(content)}\n"


class LfsApi:
    """The routes of one clone's address."""

    def __init__(self, server, path, token=PUSH_TOKEN):
        self.http = server.client(token)
        # As one segment, so that the client holds each answer to the contract.
        self.base = f"/{quote(path[1:], safe='')}.git/info/lfs"

    def post(self, route, **body):
        return self.http.post(self.base + route, json=body)

    def batch(self, operation, *contents, **more):
        named = [{"oid": oid_of(each), "size": len(each)} for each in contents]
        return self.post("/objects/batch", **{"operation": operation, "objects": named} | more)

    def put(self, content, oid=None, size=None):
        address = f"{self.base}/content/{oid or oid_of(content)}"
        size = len(content) if size is None else size
        return self.http.put(address, params={"size": size}, content=content)

    def get(self, content, **headers):
        return self.http.get(f"{self.base}/content/{oid_of(content)}", headers=headers)

    def locks(self, **query):
        return self.http.get(f"{self.base}/locks", params=query).raise_for_status().json()

    def can_read(self, content):
        (item,) = self.batch("download", content).json()["objects"]
        fetched = self.get(content)
        assert ("actions" in item, fetched.status_code) in [(True, 200), (False, 404)]
        return fetched.content == content

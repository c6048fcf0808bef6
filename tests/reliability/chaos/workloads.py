"""Clients that keep a record of what the servers acknowledged, and later hold them to it.

A step writes to one node and, where it can, reads the result from the other at once. It raises
`Interrupted` for what an outage may excuse, and fails an assertion for anything else.
"""

import itertools
import json
import random
import re
import shutil
from collections import Counter
from contextlib import contextmanager
from functools import partial

import httpx

from tests.capture.support import Producer, event, file_op
from tests.support import PUSH_TOKEN, Git
from tests.support.lfs import LfsApi, pointer_to
from tests.support.ssh import SshUser, ssh_url

# What Git says when it was told something untrue, or was refused for good.
_WRONG_ANSWER = re.compile(
    r"non-fast-forward|error: (500|40[0-79])|repository '.*' not found|did not send all necessary"
    r"|Permission denied|Host key verification failed"
)
_MAIN = "refs/heads/main"


class Interrupted(Exception):
    pass


def answer(request, *statuses):
    """The response to `request()`: a 200, or one of `statuses`, unless an outage struck."""
    try:
        response = request()
    except httpx.TimeoutException as error:
        raise AssertionError(f"{error.request.url} was left without an answer") from error
    except httpx.TransportError as error:
        raise Interrupted(repr(error)) from error
    if response.status_code in (408, 503):
        raise Interrupted(response.text)
    assert response.status_code in (statuses or [200]), (response.url, response, response.text)
    return response


def over_the_network(git, *arguments):
    finished = git.run("-c", "transfer.fsckObjects=true", *arguments, timeout=60)
    assert not _WRONG_ANSWER.search(finished.stderr), finished.stderr
    if finished.returncode:
        raise Interrupted(finished.stderr)
    return finished.stdout


@contextmanager
def fresh_clone(git, url, name):
    try:
        over_the_network(git, "clone", "--bare", url, name)
        yield Git(git.path / name)
    finally:
        shutil.rmtree(git.path / name, ignore_errors=True)


class Workload:
    pace = 1  # How many pauses it makes after a step, unless the run is waiting for it.

    def __init__(self, name, nodes, git, rng):
        self.name = name
        self.git = git
        self.rng = rng
        self.http = {node: node.client(PUSH_TOKEN, "/api/v1") for node in nodes}
        self.numbers = itertools.count()
        self.acknowledged = []

    def prepare(self, node):
        """Runs once, before any fault."""

    def step(self, node, other):
        raise NotImplementedError

    def reread(self, node):
        """Checks earlier writes on one node, while steps go on."""

    def verify(self, view, acknowledged):
        raise NotImplementedError


class Creates(Workload):
    kind = "creates"

    def step(self, node, other):
        self._read(other, *self.create(node))
        self._read(node, *self.rng.choice(self.acknowledged))

    def create(self, node):
        number = next(self.numbers)
        parent, name = f"/project/{self.name}/{number // 50}", f"{self.name}-{number}"
        body = {"is_directory": False, "path": parent, "name": name}
        body["content"] = self._content(name)
        answer(lambda: self.http[node].post("/create-entry", json=body))
        self.acknowledged.append((parent, name))
        return parent, name

    def reread(self, node):
        for parent, name in self.acknowledged[:: len(self.acknowledged) // 20 + 1]:
            self._read(node, parent, name)

    def _read(self, node, parent, name):
        read = answer(lambda: self.http[node].get("/blob", params={"path": f"{parent}/{name}"}))
        assert read.json()["data"] == self._content(name), f"{parent}/{name} is now {read.text}"

    def _content(self, name):
        return f"text-of-{name}"

    def verify(self, view, acknowledged):
        root = view.clone("/")
        subjects = Counter(root("log", "--format=%s").splitlines())
        for parent, name in acknowledged:
            assert (root.path / parent[1:] / name).read_text() == self._content(name)
            assert subjects[f"create new file {name}"] == 1


class Pages(Creates):
    """Reads what it has created as a person would."""

    def prepare(self, node):
        self.browsers = {each: each.client() for each in self.http}

    def _read(self, node, parent, name):
        view = self.rng.choice(["source", "blame", "history"])
        read = answer(lambda: self.browsers[node].get(f"{parent}/{name}", params={"view": view}))
        assert self._content(name) in read.text or view == "history", read.url
        assert f"create new file {name}" in read.text or view == "source", read.url


class Saves(Workload):
    """Unlike a create, a save that was applied twice would succeed twice."""

    kind = "saves"

    def prepare(self, node):
        body = {"is_directory": False, "path": "/doc", "name": self.name, "content": ""}
        answer(lambda: self.http[node].post("/create-entry", json=body))

    def step(self, node, other):
        text = f"{self.name} {next(self.numbers)}"
        body = {"path": f"/doc/{self.name}", "content": text, "commit_message": text}
        saved = answer(lambda: self.http[node].post("/edit/save", json=body))
        self.acknowledged.append((saved.json()["data"]["commit_id"], text))

    def verify(self, view, acknowledged):
        log = view.clone("/doc")("log", "--format=%H %s").splitlines()
        subjects = dict(line.split(" ", 1) for line in log)
        assert len(set(subjects.values())) == len(subjects), "a save was applied twice"
        assert all(subjects.get(commit) == text for commit, text in acknowledged)


class Tags(Workload):
    kind = "tags"

    def step(self, node, other):
        name = f"{self.name}-{next(self.numbers)}"
        body = {"name": name, "path_context": "/doc", "message": name}
        answer(lambda: self.http[node].post("/tags", json=body))
        self.acknowledged.append(name)
        answer(lambda: self.http[other].get(f"/tags/{name}", params={"path": "/doc"}))

    def verify(self, view, acknowledged):
        assert set(acknowledged) <= set(view.clone("/doc")("tag").split())


class Pushes(Workload):
    kind = "pushes"
    parent = "/project"

    def prepare(self, node):
        self.path = f"{self.parent}/{self.name}"
        self.repo = self.git.init(self.name)
        self.step(node, node)

    def step(self, node, other):
        # First, since this push would otherwise quietly make good a loss of the one before.
        self._check_last_push(node)
        number = next(self.numbers)
        # Now and then, enough to go to the object store instead of a row.
        size = 400_000 if number % 25 == 3 else 100
        commit = self.repo.commit({f"file-{number % 10}": self.rng.randbytes(size)})
        over_the_network(self.repo, "push", self._url(node), "main")
        self.acknowledged.append(commit)
        self._check_last_push(other)

    def reread(self, node):
        self._check_clone(node, f"{self.name}-reread")

    def _check_clone(self, node, name):
        acknowledged = set(self.acknowledged)
        with fresh_clone(self.git, self._url(node), name) as clone:
            assert acknowledged <= set(clone("rev-list", "main").split())

    def _url(self, node):
        return node.git_url(self.path)

    def _check_last_push(self, node):
        if self.acknowledged:
            listing = over_the_network(self.repo, "ls-remote", self._url(node), "main")
            self.repo("merge-base", "--is-ancestor", self.acknowledged[-1], listing.split()[0])

    def verify(self, view, acknowledged):
        assert set(acknowledged) <= set(view.clone(self.path)("rev-list", "main").split())


class ImportPushes(Pushes):
    parent = "/third-party"


class SshPushes(Pushes):
    """Trusts only the first host key that it saw, whichever node it asks."""

    kind = "SSH pushes"
    pace = 10

    def prepare(self, node):
        user = SshUser(self.git.path).join(node, owner=self.name, write=[self.parent])
        self.git = user.git(self.git)
        super().prepare(node)

    def step(self, node, other):
        super().step(node, other)
        if len(self.acknowledged) % 4 == 0:
            self._check_clone(other, f"{self.name}-fresh")

    def _url(self, node):
        return ssh_url(node, self.path)


class LargeFiles(Workload):
    """Uploads an LFS object, writes its pointer, and locks the file."""

    kind = "LFS objects"

    def prepare(self, node):
        self.path = f"/project/{self.name}"
        self.lfs = {each: LfsApi(each, self.path) for each in self.http}

    def step(self, node, other):
        number = next(self.numbers)
        # Now and then, more than one of S3's parts.
        name, seed = f"{number}.bin", self.rng.random()
        size = 9_000_000 if number % 100 == 20 else 20_000
        content = random.Random(seed).randbytes(size)
        answer(lambda: self.lfs[node].put(content))
        body = {"is_directory": False, "path": self.path, "name": name}
        body["content"] = pointer_to(content)
        answer(lambda: self.http[node].post("/create-entry", json=body))
        answer(lambda: self.lfs[node].post("/locks", path=name), 201)
        self.acknowledged.append((name, seed, size))
        assert answer(lambda: self.lfs[other].get(content)).content == content

    def verify(self, view, acknowledged):
        lfs = LfsApi(view.server, self.path)
        for name, seed, size in acknowledged:
            read = lfs.http.get("/api/v1/raw", params={"path": f"{self.path}/{name}"})
            assert read.content == random.Random(seed).randbytes(size), f"{name} is lost"
            assert lfs.locks(path=name)["locks"], f"the lock on {name} is lost"


class Pulls(Workload):
    """Clones made before the first fault, which must fast-forward ever after."""

    kind = None
    paths = ("/", "/project")

    def prepare(self, node):
        self.clones = {
            path: self.git.clone(node.git_url(path), f"{self.name}-{index}")
            for index, path in enumerate(self.paths)
        }

    def step(self, node, other):
        path = self.rng.choice(self.paths)
        self._pull(node, path)
        if next(self.numbers) % 4 == 0:
            with fresh_clone(self.git, other.git_url("/doc"), "fresh") as clone:
                assert clone.head()

    def _pull(self, node, path):
        over_the_network(self.clones[path], "fetch", node.git_url(path), "main")
        self.clones[path]("merge", "--ff-only", "FETCH_HEAD")

    def verify(self, view, acknowledged):
        if view.is_current:
            for path, clone in self.clones.items():
                self._pull(view.server, path)
                assert clone.head() == view.clone(path).head()
                clone("fsck", "--strict")


class Captures(Workload):
    """Sends each request again until it is acknowledged, as a producer should."""

    kind = "capture turns"

    def prepare(self, node):
        self.id = Producer(node).new_session(name=self.name).id
        self.sessions = {each: Producer(each).at(self.id) for each in self.http}

    def step(self, node, other):
        session, turn = self.sessions[node], len(self.acknowledged)
        uid, name, line = f"0:{turn}", str(turn), f"{self.name} {turn}\n".encode() * 100
        answer(lambda: session.events(event(uid, name), batch_id=name))
        answer(lambda: session.file_ops(file_op(name, uid=uid), batch_id=name))
        lease_id = answer(lambda: session.post("/blobs/staging", content=line)).json()["lease_id"]
        digest = answer(lambda: session.finalize(lease_id)).json()["digest"]
        earlier = str(turn - 1) if turn else None
        answer(lambda: session.checkpoint(name, transcript_digest=digest, appends_to=earlier))
        self.acknowledged.append(line)
        assert answer(lambda: self.sessions[other].get(f"/blobs/{digest}")).content == line

    def verify(self, view, acknowledged):
        session = Producer(view.server).at(self.id)
        for path, field in [
            ("/events", "payload"),
            ("/file-ops", "path"),
            ("/checkpoints", "checkpoint_id"),
        ]:
            stored = [item[field] for item in every_item(partial(session.get, path))]
            assert stored == [str(turn) for turn in range(len(stored))], f"{path} has a repeat"
            assert len(stored) >= len(acknowledged), f"{path} has lost an item"
        assert answer(lambda: session.get("/transcript")).content.startswith(b"".join(acknowledged))


class Follows(Workload):
    """Follows the feed of the whole monorepo, asking either node."""

    kind = None

    def prepare(self, node):
        self.items, self.cursor = [], {}

    def step(self, node, other):
        self._read(self.http[node], wait=1, limit=self.rng.choice([1, 7, 200]))

    def _read(self, http, **query):
        page = answer(lambda: http.get("/changes", params=self.cursor | query)).json()
        self.items += page["items"]
        self.cursor = {"cursor": page["next_cursor"]}
        return page["items"]

    def verify(self, view, acknowledged):
        http, landings = view.server.client(PUSH_TOKEN, "/api/v1"), _landings(view.server)
        if not view.is_current:
            expected = 409 if len(landings) < len(self.items) else 200
            assert http.get("/changes", params=self.cursor).status_code == expected
            return
        while self._read(http, limit=200):
            pass
        seen = [(item["path"], item["ref"], item["old"], item["new"]) for item in self.items]
        assert seen == landings, "the follower missed or repeated a landing"
        # Whatever the journal says, the items must account for the root's whole history.
        trunk = [(old, new) for path, ref, old, new in seen if (path, ref) == ("/", _MAIN)]
        olds, news = zip(*trunk, strict=True)
        assert (*olds[1:], view.clone("/").head()) == news


def _landings(server):
    """Each as the root's follower should see it."""
    rows = server.sql("SELECT * FROM monorepo_landing ORDER BY id")
    moves = []
    for row in rows:
        root = json.loads(row["followers"]).get("/")
        own = row["path"], row["ref"], row["old_oid"], row["new_oid"]
        moves.append(("/", _MAIN, *root) if root else own)
    return moves


def every_item(get):
    page = get(limit=200).json()
    yield from page["items"]
    while page["next_cursor"] is not None:
        page = get(limit=200, cursor=page["next_cursor"]).json()
        yield from page["items"]

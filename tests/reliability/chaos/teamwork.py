"""Clients that review, commit many files, manage tokens and have their agents' work attributed."""

import re
import time
from collections import Counter, defaultdict
from functools import partial

from tests.capture.support import Producer, event, secret
from tests.monorepo.api import Api
from tests.monorepo.commits import write
from tests.provenance.team import Project, function
from tests.reliability.chaos.workloads import Workload, answer, every_item, over_the_network
from tests.support import wait_until
from tests.support.tokens import admin_token

PROTECTED = {"path": "/release/guarded", "approvals": 1, "checks": ["tests"]}
REVIEWER_TOKEN = "reviewer-secret"
# What the docs promise for every node to refuse a revoked token.
_REVOCATION_SECONDS = 2


class Reviews(Workload):
    """Takes one branch after another to a merge, a stage a step. Every fourth is not approved."""

    kind = "review steps"
    pace = 4
    path = PROTECTED["path"]

    def prepare(self, node):
        self.reviewer = {each: each.client(REVIEWER_TOKEN, "/api/v1") for each in self.http}
        self.repo = self.git.init(self.name)
        self.base, self.stages, self.approved = None, [], set()
        self.step(node, node)
        while self.stages:
            self.step(node, node)
        self.base = self.head

    def step(self, node, other):
        if not self.stages:
            self._begin()
        self.stages[0](node, other)
        del self.stages[0]

    def _begin(self):
        number = next(self.numbers)
        self.branch = f"topic-{number}"
        if self.base:
            self.repo("reset", "--hard", self.base)
        self.head = self.repo.commit({self.branch: self.branch}, self.branch)
        ending = [self._bypass] if number % 4 == 2 else [self._approve, self._merge]
        self.stages = [self._propose, self._report, self._comment, *ending]

    def _propose(self, node, other):
        target = node.git_url(self.path), f"HEAD:refs/heads/{self.branch}"
        over_the_network(self.repo, "push", "-o", "review", *target)
        # A repeated push has nothing to send, so the first must have opened it too.
        newest = {"pagination": {"page": 1, "per_page": 5}}
        newest["additional"] = {"status": "open", "asc": False}
        listed = answer(lambda: self.http[other].post("/cl/list", json=newest)).json()["data"]
        [self.link] = [each["link"] for each in listed["items"] if each["branch"] == self.branch]
        self.acknowledged.append((self.link, "branch", (self.branch, self.head)))

    def _report(self, node, other):
        status = {"path": self.path, "commit": self.head, "context": "tests", "state": "success"}
        answer(lambda: self.reviewer[node].post("/statuses", json=status))
        self.acknowledged.append((self.link, "check", ("tests", "success")))

    def _comment(self, node, other):
        refusal = answer(lambda: self._post(other, "merge"), 409)
        assert "approv" in refusal.text, refusal.text
        # A comment that is sent again is a second comment, so each attempt says something new.
        body = str(self.rng.random())
        answer(lambda: self._post(node, "comments", body=body))
        self.acknowledged.append((self.link, "comment", body))

    def _bypass(self, node, other):
        body = {"is_directory": False, "path": self.path, "name": self.branch, "content": ""}
        answer(lambda: self.http[node].post("/create-entry", json=body), 403)

    def _approve(self, node, other):
        self.approved.add(self.branch)
        answer(lambda: self._post(node, "approve", head=self.head))
        self.acknowledged.append((self.link, "approval", "reviewer"))

    def _merge(self, node, other):
        strategy = self.rng.choice(["squash", "merge"])
        merged = answer(lambda: self._post(node, "merge", strategy=strategy), 200, 409)
        # Only an earlier attempt that did land excuses a 409.
        detail = answer(lambda: self.http[other].get(f"/cl/{self.link}/detail")).json()["data"]
        assert detail["status"] == "Merged", merged.text
        self.acknowledged.append((self.link, "merge", detail["merge_commit"]))

    def _post(self, node, action, **body):
        return self.reviewer[node].post(f"/cl/{self.link}/{action}", json=body)

    def verify(self, view, acknowledged):
        api, clone = Api(view.server), view.clone(self.path)
        files, history = set(clone("ls-files").split()), set(clone("rev-list", "main").split())
        ever_changed = set(clone("log", "--format=", "--name-only").split())
        assert ever_changed <= self.approved, "something landed unapproved"
        merges = re.findall(r"^Mono-CL: (\w+)$", clone("log", "--format=%B"), re.MULTILINE)
        assert len(set(merges)) == len(merges), "a change list was merged twice"
        branches = set(
            clone("branch", "--remotes", "--format=%(objectname) %(refname)").split("\n")
        )
        stored = Counter()
        for link in {link for link, _, _ in acknowledged}:
            detail = api.change_list(link)
            branch, head, merge = detail["branch"], detail["head"], detail["merge_commit"]
            assert f"{head} refs/remotes/origin/{branch}" in branches, f"{branch} is lost"
            assert (merge in history) == (branch in files) == (detail["status"] == "Merged"), detail
            comments = every_item(partial(api.get, f"/cl/{link}/comments"))
            found = {
                "branch": [(branch, head)],
                "check": [(each["context"], each["state"]) for each in detail["checks"]],
                "comment": [each["body"] for each in comments],
                "approval": [each["owner"] for each in detail["approvals"]],
                "merge": [merge],
            }
            stored.update((link, what, each) for what, values in found.items() for each in values)
        assert set(acknowledged) <= set(stored), set(acknowledged) - set(stored)
        assert set(stored.values()) == {1}, stored.most_common(3)


class Commits(Workload):
    """Sends each again under its key until it is acknowledged, and once more to the other node."""

    kind = "many-file commits"
    pace = 4

    def step(self, node, other):
        number = len(self.acknowledged)
        key = f"{self.name}-{number}"
        changes = [write(f"/{path}", key) for path in self._paths(number)]
        body = {"message": key, "idempotency_key": key, "changes": changes}
        first = answer(lambda: self.http[node].post("/commit", json=body)).json()
        self.acknowledged.append((number, first["commit_id"]))
        assert answer(lambda: self.http[other].post("/commit", json=body)).json() == first

    def _paths(self, number):
        """Under two roots, so that the commit is one of `/`."""
        directories = (f"{root}/{self.name}/{number // 50}" for root in ("project", "release"))
        return {f"release/{self.name}/latest", *(f"{each}/{number}" for each in directories)}

    def verify(self, view, acknowledged):
        log = view.clone("/")("log", f"--grep=^{self.name}-", "--format=%x00%s %H", "--name-only")
        stored = defaultdict(list)
        for key, commit, *paths in map(str.split, log.split("\0")[1:]):
            stored[key].append((commit, set(paths)))
        for number, commit in acknowledged:
            assert stored[f"{self.name}-{number}"] == [(commit, self._paths(number))], number


class Tokens(Workload):
    """Keeps every second token, and revokes the others."""

    kind = "tokens issued or revoked"
    pace = 4

    def prepare(self, node):
        self.admin = {each: each.client(admin_token(node), "/api/v1") for each in self.http}
        self.doomed = None

    def step(self, node, other):
        if token := self.doomed:
            # 404 if an earlier attempt did land.
            answer(lambda: self.admin[node].delete(f"/tokens/{token['id']}"), 204, 404)
            self.acknowledged.append((token["token"], "revoked", time.monotonic()))
            self.doomed = None
        else:
            fields = {"owner": self.name}
            token = answer(lambda: self.admin[node].post("/tokens", json=fields), 201).json()
            self.doomed = token if next(self.numbers) % 2 else None
            fate = "doomed" if self.doomed else "kept"
            self.acknowledged.append((token["token"], fate, time.monotonic()))
            answer(lambda: _use(self.http[other], token["token"]))
        # The newest that must be refused by now, which a node may still remember.
        for token, fate, at in reversed(self.acknowledged):
            if fate == "revoked" and time.monotonic() - at > _REVOCATION_SECONDS:
                answer(lambda: _use(self.http[other], token), 401)  # noqa: B023
                break

    def verify(self, view, acknowledged):
        http = view.server.client(prefix="/api/v1")
        for token, fate, at in acknowledged:
            if fate == "revoked":
                time.sleep(max(0, at + _REVOCATION_SECONDS - time.monotonic()))
            if fate != "doomed":
                assert _use(http, token).status_code == (200 if fate == "kept" else 401), fate


def _use(http, token):
    return http.get("/me", headers={"authorization": f"Bearer {token}"})


class Attributions(Workload):
    """Uploads an agent's edit to one node and pushes its commit to the other, in either order."""

    kind = "agents' edits"
    pace = 10

    def prepare(self, node):
        self.project = Project(node, self.git)
        self.producers = {each: Producer(each) for each in self.http}
        self.stages = []

    def step(self, node, other):
        if not self.stages:
            number = len(self.acknowledged)
            self.file, code = f"{number // 50}/{number}.py", function(f"rate_{number}")
            self.session = self.project.session().prompt(number, f"Write {self.file}")
            self.session.edit(number, self.file, code)
            self.commit = self.project.commit(number + 1, {self.file: code})
            self.stages = self.rng.sample([self._upload, self._push], 2)
        for each in (node, other)[: len(self.stages)]:
            self.stages[0](each)
            del self.stages[0]
        self.acknowledged.append((self.file, self.commit, self.session.capture_id))

    def _upload(self, node):
        producer, session = self.producers[node], self.session
        created = answer(lambda: producer.put(session.repo, session.name))
        session.capture_id = created.json()["capture_id"]
        events = [event(f"0:{number}", record) for number, record in enumerate(session.records)]
        answer(lambda: producer.at(session.capture_id).events(*events, batch_id="all"))

    def _push(self, node):
        over_the_network(self.project.git, "push", node.git_url(self.project.path), "main")

    def verify(self, view, acknowledged):
        http = view.server.client(secret("agent"), "/api/v1")

        def get(route, **query):
            return answer(lambda: http.get(f"/provenance/{route}", params=query)).json()

        wait_until(lambda: not any(get("status").values()), 600)
        for file, commit, capture_id in acknowledged:
            landed = get(f"sessions/{capture_id}")["items"]
            assert [(each["commit"]["id"], each["lines"]) for each in landed] == [(commit, 4)], file
        for file, _, _ in acknowledged[:: len(acknowledged) // 5 + 1]:
            [lines] = get("blame", path=f"{self.project.path}/{file}")["ranges"]
            assert lines["source"]["prompt"]["text"] == f"Write {file}"

"""A trunk with protected directories, and the owners who work there."""

import re
from itertools import count

from tests.monorepo.api import Api
from tests.support import PUSH_TOKEN

OWNERS = ("author", "lead", "peer", "ci")
SHOPS = {"plain": 80, "strict": 10}
RULES = {"plain": {}, "strict": {"checks": ["tests"], "approvers": ["lead"], "checkers": ["ci"]}}
KEPT_IMPORTS = "/third-party/kept"
LINES = "".join(f"line {number}\n" for number in range(20))
FILES = {"README": "shop\n", "pay/tax.py": LINES, "pay/lib/rates": "20\n", "web/page": LINES}

CONFIG = {
    "git": {
        "anonymous_access": False,
        "push_tokens": [
            {"name": "tester", "token": PUSH_TOKEN},
            *({"name": name, "token": f"{name}-secret"} for name in OWNERS),
        ],
    },
    "monorepo": {
        "tag_pushes": True,
        "protected": [
            {"path": KEPT_IMPORTS},
            {"path": "/doc/unguarded", "approvals": 0},
            *(
                {"path": f"/project/{kind}{number}/pay", **RULES[kind]}
                for kind, total in SHOPS.items()
                for number in range(total)
            ),
        ],
    },
}


def push(repository, *arguments):
    """What the server said to a push that it took."""
    finished = repository.run("push", *arguments)
    assert finished.returncode == 0, finished.stderr
    return finished.stderr


def refused(repository, *arguments):
    finished = repository.run("push", *arguments)
    assert finished.returncode == 1, finished.stderr
    return finished.stderr


def propose(repository, branch="topic", *options):
    said = push(repository, "-o", "review", *options, "origin", f"HEAD:refs/heads/{branch}")
    return re.search(r"change list (\w{8})", said)[1]


def error(response):
    assert response.is_error, response.text
    answer = response.json()
    return response.status_code, answer.get("err_message") or answer["error"]["message"]


class Member(Api):
    def approve(self, link, head=None):
        return self.post(f"/cl/{link}/approve", head=head or self.change_list(link)["head"])

    def report(self, link, state, context="tests"):
        detail = self.change_list(link)
        said = {"path": detail["path"], "commit": detail["head"], "context": context}
        self.post("/statuses", **said, state=state).raise_for_status()

    def commit(self, files, **more):
        changes = [{"op": "write", "path": path, "content": text} for path, text in files.items()]
        return self.post("/commit", message="Write", changes=changes, **more)


class Team:
    def __init__(self, server):
        self.server = server
        self.author, self.lead, self.peer, self.ci = (
            self.using(f"{each}-secret") for each in OWNERS
        )
        self._numbers = {kind: count() for kind in SHOPS}

    def using(self, token):
        return Member(self.server, token)

    def new_path(self, kind="plain"):
        number = next(self._numbers[kind])
        assert number < SHOPS[kind]
        return f"/project/{kind}{number}"

    def new_shop(self, git, kind):
        path = self.new_path(kind)
        files = {f"{path}/{name}": text for name, text in FILES.items()}
        self.author.commit(files, path=path, branch="start").raise_for_status()
        opened = self.author.post("/cl", path=path, branch="start", title="Start")
        self.land(opened.raise_for_status().json()["link"])
        return Shop(self, git, path)

    def land(self, link, **how):
        """Has it approved, checked and merged. Returns the commit."""
        self.lead.approve(link).raise_for_status()
        self.ci.report(link, "success")
        merged = self.lead.merge(link, **how)
        assert merged.status_code == 200, merged.text
        return self.lead.change_list(link)["merge_commit"]


class Shop:
    def __init__(self, team, git, path):
        self.team = team
        self.path = path
        self.pay = f"{path}/pay"
        self._git = git
        self._clones = count()

    def clone(self, path=None, member=None):
        url = (member or self.team.author).url(path or self.pay)
        return self._git.clone(url, f"clone-{next(self._clones)}")

    def state(self):
        """What no unreviewed write may change."""
        return self.team.lead.tip(self.pay)

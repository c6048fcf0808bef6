"""The recipe in docs/ci.md, run as it is written."""

from tests.monorepo.api import ok
from tests.monorepo.ci_recipe import needs_recipe_tools, running_recipe
from tests.monorepo.commits import commit, landed, write
from tests.monorepo.repositories import local, unique
from tests.support import Git, wait_until
from tests.support.tokens import issue

TEST = '#!/bin/sh\n[ -z "$TOKEN" ] && grep -q good result\n'


@needs_recipe_tools
def test_the_recipe_reports_on_each_push(private_trunk, git, place, tmp_path):
    api, path, workplace = private_trunk, f"{place}/app", Git(tmp_path / "ci")
    start = local(git, {"test": TEST})
    (start.path / "test").chmod(0o755)
    start.commit({"result": "good"})
    start("push", api.url(path), "main")
    variables = {
        "SERVER": api.server.url,
        "DIR": path,
        "TOKEN": issue(api.server, owner="ci", write=[path]),
    }
    cursor = workplace.path / "cursor"

    def verdict(oid):
        statuses = landed(api.get("/statuses", path=path, commit=oid))["items"]
        return [(each["context"], each["state"]) for each in statuses if each["state"] != "pending"]

    def has_heard_of_a_tag():
        """Nothing else shows that it has begun to follow."""
        ok(api.tag(path, unique()))
        return cursor.exists()

    with running_recipe(workplace, variables):
        wait_until(has_heard_of_a_tag)
        bad = start.commit({"result": "bad"})
        start("push", api.url(path), "main")
        assert wait_until(lambda: verdict(bad)) == [("tests", "failure")]

    # While it is down, and through another directory.
    changes = write(f"{path}/result", "good"), write(f"{place}/beside")
    landed(commit(api, *changes))
    with running_recipe(workplace, variables):
        assert wait_until(lambda: verdict(api.tip(path))) == [("tests", "success")]

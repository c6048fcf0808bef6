"""A commit-graph changes no answer, whether it is current, out of date or damaged."""

import mmap
import random
from types import SimpleNamespace

import pytest

from tests.monorepo.api import Api, ok
from tests.monorepo.history_api import blamed, git_blamed, logged, numbered
from tests.monorepo.repositories import local
from tests.support import Git, wait_until
from tests.support.damage import KINDS
from tests.support.tokens import issue

PATH = "/project/a"
NAME = "open/né.txt"


@pytest.fixture(scope="module")
def world(make_server, lab):
    api, text = Api(make_server({"git": {"anonymous_access": False}})), numbered("line")
    source = local(Git(lab.new_directory()), {"large": random.Random(0).randbytes(300_000)})
    source.commit({"closed/old.txt": text}, "Write")
    source.commit({"closed/old.txt": None, NAME: text}, "Bring in")
    source.commit({"other": "1"})
    source.commit({NAME: text + "more\n"}, "Extend")
    source("push", api.url(PATH), "main")
    graph = api.server.data_dir / "cache/git/0/info/commit-graph"
    wait_until(lambda: logged(api, PATH) and graph.exists())
    world = SimpleNamespace(api=api, source=source, graph=graph, built=graph.read_bytes())
    assert bytes.fromhex(source.head()) in world.built
    ok(api.create(PATH, "newer"))
    source("pull", api.url(PATH), "main")
    world.expected = [
        git_blamed(source, NAME),
        source("log", "--format=%H", "--follow", "--", NAME).split(),
        source("log", "--format=%H", "--", "open").split(),
    ]
    return world


def answers(api):
    file = f"{PATH}/{NAME}"
    return [blamed(api, file), logged(api, file), logged(api, f"{PATH}/open")]


def put_back(world):
    if world.graph.parent.is_file():
        world.graph.parent.unlink()
    world.graph.parent.mkdir(exist_ok=True)
    (draft := world.graph.with_name("draft")).write_bytes(world.built)
    draft.replace(world.graph)


def test_a_confined_blame_still_ends_where_the_file_came_in(world):
    agent = world.api.using(issue(world.api.server, read=[f"{PATH}/open"]))
    assert blamed(agent, f"{PATH}/{NAME}", "message") == ["Bring in\n"] * 30 + ["Extend\n"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_next_answer_after_any_damage_is_right(world, kind):
    put_back(world)
    index = next(world.graph.parents[1].glob("pack/*.idx"))
    (other := world.source.path / "whole-but-no-graph").write_bytes(index.read_bytes())
    kind(random.Random(kind.__name__), world.graph, [other])
    assert answers(world.api) == world.expected


def test_bytes_that_change_without_a_write_are_noticed_too(world):
    """Git itself would take these filters to say that no commit changed anything."""
    tip = bytes.fromhex(world.source.head())
    put_back(world)
    wait_until(lambda: logged(world.api, PATH) and tip in world.graph.read_bytes())
    noticed = world.api.server.log.count("rebuilding a damaged cache")
    with world.graph.open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[:] = mapped[:]
        assert answers(world.api) == world.expected
        filters = int.from_bytes(mapped[mapped.find(b"BDAT") + 4 :][:8]) + 12
        mapped[filters:-20] = bytes(len(mapped) - 20 - filters)
    wait_until(lambda: answers(world.api) == world.expected)
    assert world.api.server.log.count("rebuilding a damaged cache") > noticed

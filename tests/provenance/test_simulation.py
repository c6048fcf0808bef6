"""One short story of known authorship, and that the answers to it never depend on its telling."""

from itertools import cycle
from random import Random

import pytest

from tests.monorepo.locks import table_held
from tests.provenance.accuracy.agents import AGENTS
from tests.provenance.accuracy.delivery import PROJECT, Delivery
from tests.provenance.accuracy.scoring import Score, verdicts_on, wait_for_index
from tests.provenance.accuracy.story import Story
from tests.support import Git, wait_until
from tests.support.tokens import admin_token

SEED, TASKS = 1, 12
WAITING_FOR = """
    SELECT FROM pg_locks
    WHERE
        NOT granted AND relation = $1::text::regclass
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


@pytest.fixture(scope="module")
def story(lab):
    return Story(Git(lab.new_directory()), SEED, TASKS)


@pytest.fixture(scope="module")
def verdicts(story, server, lab):
    """With everything sent as it happened."""
    delivery = Delivery(story, server, lab.new_directory())
    for event in story.events:
        delivery.send(event, server)
    return list(verdicts_on(story, api_of(server)))


def api_of(server):
    return server.client(admin_token(server), "/api/v1")


def test_lines_lead_to_the_prompts_that_wrote_them(verdicts):
    score, misses = Score(verdicts), "\n".join(str(each) for each in verdicts if each.is_miss)
    assert all(score.by_writer[each.agent]["right"] for each in AGENTS)
    # Of so few lines, one function is three in a hundred. `tools/accuracy` gives the figures.
    assert score.right >= 0.96, misses
    assert score.wrong < 0.015, misses


@pytest.mark.parametrize("directory", ["/", "/project", f"{PROJECT}/billing", f"{PROJECT}/api"])
def test_every_directorys_clone_gets_the_same_answers(story, server, verdicts, git, directory):
    head = git.clone(server.git_url(directory), "clone").head()
    below = directory.removeprefix(f"{PROJECT}/") + "/" if directory.startswith(PROJECT) else ""
    expected = [each for each in verdicts if each.path.startswith(below)]
    assert expected
    assert list(verdicts_on(story, api_of(server), below, rev=head)) == expected


def test_the_order_of_arrival_and_the_number_of_nodes_change_nothing(
    story, verdicts, make_server, tmp_path
):
    """The commits are matched first, and again as the sessions come, last first, to any node."""
    first = make_server(workers=2)
    second = make_server(beside=first)
    nodes = cycle([first, second])
    delivery, uploads = Delivery(story, first, tmp_path), story.last_uploads[::-1]
    early = Random(SEED).sample(uploads, len(uploads) // 3)
    for events in ([*early, *story.pushes], [each for each in uploads if each not in early]):
        for event in events:
            delivery.send(event, next(nodes))
        wait_for_index(api_of(first))
    assert list(verdicts_on(story, api_of(first))) == verdicts
    assert "error" not in {each["level"] for each in first.log_records + second.log_records}


def test_a_crash_of_the_indexer_changes_nothing(story, server, verdicts, make_server, tmp_path):
    """It is killed twice with a step half written: one of a session, and one of commits."""
    crashing = make_server()
    delivery = Delivery(story, crashing, tmp_path)
    with table_held(crashing, "provenance_move", "SHARE"):
        with table_held(crashing, "agent_capture_usage", "SHARE"):
            with table_held(crashing, "provenance_round"):
                for event in (*story.last_uploads, *story.pushes):
                    delivery.send(event, crashing)
            wait_until(lambda: crashing.sql(WAITING_FOR, "agent_capture_usage"))
            crashing.kill()
        crashing.start()
        wait_until(lambda: crashing.sql(WAITING_FOR, "provenance_move"))
        crashing.kill()
    crashing.start()
    assert list(verdicts_on(story, api_of(crashing))) == verdicts

    # Nothing was counted twice.
    written = [
        api_of(each).get("/usage", params={"by": "agent"}).json() for each in (server, crashing)
    ]
    assert written[0] == written[1]

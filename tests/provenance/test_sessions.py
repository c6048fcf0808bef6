"""Turns and usage."""

from tests.provenance.team import at, function
from tests.support import INGEST_TOKEN

TAX, FEE = function("tax"), function("fee")
DAY = 24 * 60


def spent(number, fresh, cached, output, **message):
    usage = {"input_tokens": fresh, "cache_read_input_tokens": cached, "output_tokens": output}
    return {"id": f"message-{number}", "usage": usage, **message}


def test_turns_are_paged_and_grow_with_the_session(server, project):
    session = (
        project.session().prompt(0, "Add the tax").edit(1, "tax.py", "rate = 2\n", "rate = 1\n")
    )
    route = f"/agent-capture/sessions/{session.upload(server).capture_id}/turns"
    first = project.get(route, limit=2)
    session.reply(2, "Done.").upload(server)
    turns = first["items"] + project.get(route, cursor=first["next_cursor"])["items"]
    assert [each["role"] for each in turns] == ["prompt", "tool", "output", "diff", "reply"]
    assert turns[3]["path"] == "tax.py"
    assert turns[3]["text"].splitlines()[1:] == ["-rate = 1", "+rate = 2"]
    assert turns[4]["time"] == "2026-01-05T09:02:00Z"


def test_events_that_arrive_out_of_order_are_read_in_order(server, project):
    session = project.session().prompt(0, "Add the tax").edit(1, "tax.py", TAX)
    prompt, session.records[0] = session.records[0], {"type": "summary"}
    session.records.insert(0, prompt)
    session._sent = 1
    session.upload(server)
    project.land(10, {"tax.py": TAX})
    assert project.sources("tax.py")[0]["prompt"] is None

    event = {"event_uid": "0:0", "event_kind": "message", "payload": prompt}
    server.client(INGEST_TOKEN).post(
        f"/api/v1/agent-capture/sessions/{session.capture_id}/events:batch",
        json={"batch_id": "late", "events": [event]},
    ).raise_for_status()
    assert project.prompts("tax.py") == ["Add the tax"] * 4


def test_usage_counts_tokens_by_model_and_lines_by_what_landed(server, project):
    session = project.session().prompt(0, "Add the tax")
    session.reply(1, "On it.", **spent(1, 1000, 9000, 200)).edit(2, "tax.py", TAX + FEE)
    session.reply(7 * DAY, "Cheaply.", **spent(2, 50, 0, 5, model="claude-haiku-4-5"))
    session.upload(server)
    project.session(parent=session).prompt(3, "Help").upload(server)
    project.land(10, {"tax.py": TAX})

    def usage(**query):
        return project.get("/usage", path=project.path, **query)["items"]

    assert usage() == [
        {
            "key": "agent",
            "sessions": 1,
            "input_tokens": 10_050,
            "cached_input_tokens": 9000,
            "output_tokens": 205,
            "lines_written": 8,
            "lines_landed": 4,
            "cost": 0.0087,
            "unpriced_tokens": 55,
        }
    ]
    by_model = {
        each["key"]: (each["output_tokens"], each.get("cost")) for each in usage(by="model")
    }
    assert by_model == {"claude-haiku-4-5": (5, None), "claude-sonnet-4-6": (200, 0.0087)}
    assert [each["key"] for each in usage(by="week")] == ["2026-01-05", "2026-01-12"]
    assert [each["key"] for each in usage(by="day", limit=1, cursor="1")] == ["2026-01-12"]
    assert [each["key"] for each in usage(by="repo") + usage(by="agent")] == [
        *(project.path, "claude-code")
    ]
    assert usage(since=at(DAY).isoformat())[0]["input_tokens"] == 50


def test_a_session_goes_on_being_indexed_by_a_process_that_has_seen_no_other(server, project):
    session = project.session().prompt(0, "Before the restart").upload(server)
    route = f"/agent-capture/sessions/{session.capture_id}/turns"
    assert len(project.get(route)["items"]) == 1
    server.restart()
    session.prompt(1, "After it").upload(server)
    project.api = server.client(INGEST_TOKEN, "/api/v1")
    assert [each["text"] for each in project.get(route)["items"]] == [
        *("Before the restart", "After it")
    ]

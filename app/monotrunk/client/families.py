"""A session's sub-agents, and what they add to it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from monotrunk.client.api import PAGE_SIZE, CaptureApi
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import as_count, as_record
from monotrunk_models.capture import SessionSummary

TOKEN_COUNTS = ("input_tokens", "cached_input_tokens", "output_tokens")


class ListedSession(SessionSummary):
    sub_agents: list[int]
    totals: dict[str, int]


def sub_agents_of(api: CaptureApi, capture_ids: Sequence[int]) -> dict[int, list[SessionSummary]]:
    """Those at every depth. It takes a request for each depth, not for each session."""
    children: dict[int, list[SessionSummary]] = {}
    level = list(capture_ids)
    while level:
        children |= {each: [] for each in level}
        found = list(api.sub_agents(level))
        for link in found:
            children[link["parent_id"]].append(link["session"])
        level = sorted(set(_parents_among(link["session"] for link in found)) - children.keys())
    return {each: _below(each, children) for each in capture_ids}


def _parents_among(sessions: Iterable[SessionSummary]) -> list[int]:
    return [session["capture_id"] for session in sessions if session.get("children")]


def _below(capture_id: int, children: dict[int, list[SessionSummary]]) -> list[SessionSummary]:
    found: dict[int, SessionSummary] = {}
    waiting = list(children[capture_id])
    while waiting:
        session = waiting.pop()
        if session["capture_id"] != capture_id and session["capture_id"] not in found:
            found[session["capture_id"]] = session
            waiting += children.get(session["capture_id"], [])
    return [found[each] for each in sorted(found)]


def totals(metadata: object, sub_agents: Iterable[SessionSummary]) -> dict[str, int]:
    members: list[Record] = [as_record(metadata)]
    members += [as_record(each["metadata"]) for each in sub_agents]
    return {key: sum(as_count(each.get(key)) for each in members) for key in TOKEN_COUNTS}


def with_families(api: CaptureApi, sessions: Iterator[SessionSummary]) -> Iterator[ListedSession]:
    while page := list(islice(sessions, PAGE_SIZE)):
        families = sub_agents_of(api, _parents_among(page))
        for session in page:
            sub_agents = families.get(session["capture_id"], [])
            yield {
                **session,
                "sub_agents": [each["capture_id"] for each in sub_agents],
                "totals": totals(session["metadata"], sub_agents),
            }

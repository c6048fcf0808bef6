"""A session's turns as they are shown: each result under its call, and sub-agents nested."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import orjson

from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import as_count, as_record
from monotrunk_models.capture import SessionSummary
from monotrunk_models.turns import Turn

_RESULTS = ("output", "diff", "failure")


@dataclass
class ShownTurn:
    turn: Turn
    results: list[Turn] = field(default_factory=list)

    @property
    def numbers(self) -> list[int]:
        return [each["turn"] for each in (self.turn, *self.results)]


class Delegation(NamedTuple):
    """A sub-agent's work: a run of this session's turns, or the start of a session of its own."""

    name: str
    turns: list[ShownTurn]
    session: SessionSummary | None = None
    is_cut: bool = False

    @property
    def numbers(self) -> list[int]:
        return [] if self.session else [number for each in self.turns for number in each.numbers]


def with_results(turns: Iterable[Turn]) -> list[ShownTurn]:
    shown: list[ShownTurn] = []
    calls: dict[tuple[str | None, str | None], ShownTurn] = {}
    for turn in turns:
        key = turn["call_id"], turn["via"]
        if turn["role"] in _RESULTS and key in calls:
            calls[key].results.append(turn)
            continue
        shown.append(ShownTurn(turn))
        if turn["role"] in ("tool", "command") and turn["call_id"]:
            calls[key] = shown[-1]
    return shown


def arrange(turns: Iterable[Turn], others: Sequence[Delegation]) -> list[ShownTurn | Delegation]:
    """`others` have sessions of their own, and stand where they began."""
    waiting = sorted(others, key=lambda each: began(each.session), reverse=True)
    found: list[ShownTurn | Delegation] = []
    side_by_side: dict[str, Delegation] = {}
    for shown in with_results(turns):
        time, via = shown.turn["time"], shown.turn["via"]
        while waiting and time and began(waiting[-1].session) < datetime.fromisoformat(time):
            found.append(waiting.pop())
        if not via:
            found.append(shown)
            side_by_side.clear()
        elif via in side_by_side:
            side_by_side[via].turns.append(shown)
        else:
            found.append(side_by_side.setdefault(via, Delegation(via, [shown])))
    return [*found, *reversed(waiting)]


def began(session: SessionSummary | None) -> datetime:
    assert session
    return datetime.fromisoformat(session["started_at"] or session["created_at"])


def metadata_of(session: SessionSummary) -> Record:
    """A summary holds it as it is stored, unparsed. Any key may be missing, or of any type."""
    return as_record(orjson.loads(orjson.dumps(session["metadata"])))


def tokens_of(family: Iterable[SessionSummary]) -> list[int]:
    """Input, cached input and output."""
    members = [metadata_of(each) for each in family]
    names = "input_tokens", "cached_input_tokens", "output_tokens"
    return [sum(as_count(each.get(name)) for each in members) for name in names]

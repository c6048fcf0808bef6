"""What was said around an edit, and what its session is called."""

from collections.abc import Iterable
from itertools import takewhile
from typing import TypedDict

from monotrunk.client.api import Refused
from monotrunk.client.provenance.api import ProvenanceApi
from monotrunk.transcripts.added_lines import split_lines
from monotrunk_models.provenance import LineSource
from monotrunk_models.turns import Turn

# With the edit itself, one page.
TURNS_EACH_WAY = 99


class WordsAround(TypedDict):
    decision: Turn | None
    """The person's last answer or correction between the prompt and the edit."""
    before: Turn | None
    call: Turn | None
    diff: Turn | None
    after: Turn | None


def surroundings(api: ProvenanceApi, source: LineSource, path: str, text: str) -> WordsAround:
    found: WordsAround = {
        "decision": None,
        "before": None,
        "call": None,
        "diff": None,
        "after": None,
    }
    turns = _turns_around(api, source)
    # One event may hold several edits. None is listed if its transcript has been replaced.
    own = [turn for turn in turns if turn["event_uid"] == source["event_uid"]]
    if not own:
        return found
    diffs = [turn for turn in own if turn["role"] == "diff"]
    found["diff"] = max(reversed(diffs), key=lambda diff: _fit(diff, path, text), default=None)
    edit = found["diff"] or own[-1]

    # A sub-agent's steps may lie among its parent's.
    thread = [turn for turn in turns if turn["via"] == edit["via"] or turn["role"] == "prompt"]
    earlier = _until_prompt(turn for turn in reversed(thread) if turn["turn"] < edit["turn"])
    later = _until_prompt(turn for turn in thread if turn["turn"] > edit["turn"])
    if edit["call_id"]:
        found["call"] = _first([t for t in earlier if t["call_id"] == edit["call_id"]], "tool")
    called_at = (found["call"] or edit)["turn"]
    earlier = [turn for turn in earlier if turn["turn"] < called_at]
    found["decision"], found["before"] = _first(earlier, "decision"), _first(earlier, "reply")
    found["after"] = _first(later, "reply")
    return found


def place_in(patch: list[str], text: str) -> int | None:
    """Where a patch adds this line, which a formatter may since have spaced otherwise."""
    wanted = _bare(text)
    added = (at for at, line in enumerate(patch) if line[:1] == "+" and _bare(line[1:]) == wanted)
    return next(added, None)


def title_of(api: ProvenanceApi, source: LineSource) -> str | None:
    for session in api.search_sessions(session=source["session"]):
        if session["capture_id"] == source["capture_id"]:
            return session["title"]
    return None


def _turns_around(api: ProvenanceApi, source: LineSource) -> list[Turn]:
    capture_id, turn = source["via_capture_id"] or source["capture_id"], source["turn"]
    start = max(1, turn - TURNS_EACH_WAY)
    if source["prompt"] and not source["via_capture_id"]:
        start = max(start, source["prompt"]["turn"])
    turns = []
    try:
        for each in api.turns(capture_id, start):
            turns.append(each)
            is_next_prompt = each["turn"] > turn and each["role"] == "prompt"
            if is_next_prompt or each["turn"] >= turn + TURNS_EACH_WAY:
                break
    except Refused as refusal:
        if refusal.status != 404:  # A sub-agent may have worked where the token may not read.
            raise
    return turns


def _fit(diff: Turn, path: str, text: str) -> tuple[bool, bool]:
    name = (diff["path"] or "").replace("\\", "/").rpartition("/")[2]
    return place_in(split_lines(diff["text"]), text) is not None, path.endswith(f"/{name}")


def _bare(line: str) -> str:
    return "".join(line.split()).replace("'", '"')


def _until_prompt(turns: Iterable[Turn]) -> list[Turn]:
    return list(takewhile(lambda turn: turn["role"] != "prompt", turns))


def _first(turns: list[Turn], role: str) -> Turn | None:
    return next((turn for turn in turns if turn["role"] == role), None)

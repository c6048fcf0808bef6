"""Sessions as each agent writes them, with values and lines changed at random."""

import json
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from random import Random

import orjson
from hypothesis import note
from hypothesis import strategies as st

from monotrunk.client.transcript_files import transcripts_in
from monotrunk.transcripts.lines import Line, parse, records
from monotrunk.transcripts.reader_state import restored, saved
from tests.provenance.accuracy.agents import AGENTS
from tests.provenance.accuracy.agents.session import FileEdit
from tests.provenance.accuracy.clones import Clock
from tests.transcripts import more_samples as more
from tests.transcripts import samples

_DIRECTORY = "/home/dev/pay"
_SYNTAX = [
    *("\n", "\r\n", "\r", "\0", "\t", " ", "'", '"', "\\", "/", "..", "~", "\ud800", "\u2028"),
    *("\\ud800", "²", "-", "+", "@@", "@@ -1,2 +1,", "9" * 5000, "[" * 2000, "{", "}", "$(", "`"),
    *("<<", "<<-", "EOF", " > ", " && ", "cd ", "|", "*** Add File: ", "*** Move to: ", "</", "<"),
]
_PIECES = st.sampled_from(_SYNTAX) | st.text(max_size=5)
_EXTREMES = [2**63, -(2**63), 10**15, 1e308, -1, "0001-01-01T00:00+23:59", "9999-12-31T23:59-23:59"]
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(_EXTREMES) | _PIECES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_PIECES, inner, max_size=3),
    max_leaves=5,
)


def target(reader, directory):
    sessions = [json.dumps(each) for each in _sessions(reader.agent, directory)]
    # The agent's own words, such as the names of its tools, lead further than random ones.
    known = [
        json.dumps(holder[key]) for text in sessions for holder, key in _slots(json.loads(text))
    ]
    own_values = st.sampled_from(sorted(set(known))).map(json.loads)

    def check(data):
        session = json.loads(sessions[data.draw(st.integers(0, len(sessions) - 1), "session")])
        # Evenly, where Hypothesis would favour the first lines.
        chance = Random(data.draw(st.integers(0, 2**32), "places"))
        for _ in range(data.draw(st.integers(1, 12), "changes")):
            if slots := list(_slots(session)):
                _change(data, *chance.choice(slots), own_values)
        lines = (Line(0, 0, json.dumps(each).encode()) for each in session)
        found = [record for line in lines if (record := parse(line).record)]
        _check_reader(reader, found, cut=chance.randint(0, len(found)))

    return st.data(), check


def _check_reader(kind, session, cut):
    identity = kind.identify(session, "session.jsonl")
    _check_types(identity)
    plain, whole = kind(), kind()
    whole.wants_results = True
    for reader in (plain, whole) if identity else ():
        reader.expect(identity)
    resumed = None
    for number, record in enumerate(session):
        if number == cut:
            resumed = restored(json.loads(json.dumps(saved(whole))))
        before = orjson.dumps(record)
        brief, full = plain.read(record), whole.read(record)
        assert orjson.dumps(record) == before, "it changed the record"
        assert (brief.touches, brief.edits) == (full.touches, full.edits), record
        assert resumed is None or resumed.read(record) == full, f"resumed, it differs on {record}"
        _check_types([brief, full, whole.summary])


def _check_types(value):
    """Each field is what it is declared to be, and text can be stored."""
    if isinstance(value, str):
        value.encode()
    elif isinstance(value, list | tuple):
        for item in value:
            _check_types(item)
    elif is_dataclass(value):
        for field in fields(value):
            item = getattr(value, field.name)
            assert field.type not in (str, int, bool) or isinstance(item, field.type), value
            _check_types(item)


def _slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])


def _change(data, holder, key, own_values):
    old, how = holder[key], data.draw(st.sampled_from(["remove", "random", "own", "edit", "edit"]))
    note(f"{how} at {key!r}, which was {old!r:.200}")
    if how == "remove":
        del holder[key]
    elif how == "edit" and isinstance(old, str):
        start = data.draw(st.integers(0, len(old)))
        end = data.draw(st.sampled_from([start, start + 1, start + 5, len(old)]))
        holder[key] = old[:start] + data.draw(_PIECES) + old[end:]
    elif how == "edit" and isinstance(holder, list):
        holder.insert(data.draw(st.integers(0, len(holder))), json.loads(json.dumps(old)))
    else:
        holder[key] = data.draw(_JSON if how == "random" else own_values)


def _sessions(agent, home):
    """The samples' stories, and simulated sessions that use every way to edit."""
    if story := _STORIES.get(agent):
        yield story()
    [writer] = [each for each in AGENTS if each.agent == agent]
    edit = FileEdit(f"{_DIRECTORY}/tax.py", "a = 1\n\tb = 2\nc = 3\n", "a = 1\n\tb = 4\nc = 3\nd\n")
    for number in range(6):
        session = writer(Random(number), Clock(), _DIRECTORY)
        session.prompt("Fix the tax")
        session.read(edit.path, edit.before)
        session.replace(edit.with_snippets(in_words=False), fails=number == 0)
        session.shell("cd src && cat > new.py <<'EOF'\nx = 1\nEOF", fails=number == 1)
        with session.delegate("Help") as helper:
            helper.write(edit, fails=number == 2)
        for path in sorted(set(session.save(home / str(number), datetime.max.replace(tzinfo=UTC)))):
            for transcript in transcripts_in(path):
                with transcript.open() as stream:
                    yield list(records(stream))


_STORIES = {
    "claude-code": lambda: samples.ClaudeSession(_DIRECTORY, "session").story(),
    "codex": lambda: [
        samples.codex_header(),
        *samples.codex_turn("019e0000-2000-7000-8000-000000000000", "Go", 10),
    ],
    "gemini-cli": lambda: more.gemini_story(_DIRECTORY),
    "copilot-cli": lambda: more.copilot_story(_DIRECTORY),
    "cursor": lambda: more.cursor_story(_DIRECTORY),
}

"""What the agents' writers share."""

import difflib
import json
import re
import uuid
from itertools import takewhile
from operator import eq
from typing import NamedTuple


class FileEdit(NamedTuple):
    path: str  # Absolute.
    before: str | None
    after: str
    old: str = ""
    new: str = ""
    is_everywhere: bool = False

    @property
    def hunks(self):
        before, after = (self.before or "").splitlines(), self.after.splitlines()
        return list(difflib.unified_diff(before, after, lineterm=""))[2:]

    @property
    def patch(self):
        return "\n".join([f"--- {self.path}", f"+++ {self.path}", *self.hunks, ""])

    def with_snippets(self, in_words):
        """The changed lines or words, and as many around them as make the old text unique."""
        pieces = re.compile(r"\w+|\W" if in_words else r".*\n")
        before, after = pieces.findall(self.before), pieces.findall(self.after)
        start = _alike(before, after)
        end = _alike(reversed(before[start:]), reversed(after[start:]))
        while self.before.count(old := "".join(before[start : len(before) - end])) != 1:
            start, end = max(start - 1, 0), max(end - 1, 0)
        new = "".join(after[start : len(after) - end])
        if old.endswith("\n") and new.endswith("\n"):
            old, new = old[:-1], new[:-1]
        return self._replace(old=old, new=new)


def numbered(text, form):
    return "\n".join(form.format(*each) for each in enumerate(text.splitlines(), 1))


def _alike(ours, theirs):
    """How many pieces both begin with."""
    return sum(takewhile(bool, map(eq, ours, theirs)))


class Session:
    """A subclass has `prompt`, `read`, `replace`, `write`, `shell` and `delegate`.

    The last is a context manager that gives whatever records the sub-agent's calls.
    """

    agent = ""
    records_results = True

    def __init__(self, random, clock, directory, parent=None):
        self.random = random
        self.clock = clock
        self.directory = directory
        self.parent = parent
        self.id = self.new_id()
        self.started_at = clock.now
        self.is_recent_version = parent.is_recent_version if parent else random.random() < 0.7
        self.records = []  # With their times.
        self.children = []
        self.begin()

    @property
    def name(self):
        return f"{self.agent}:{self.id}"

    @property
    def timestamp(self):
        return self.clock.now.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def begin(self):
        pass

    def new_id(self):
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))

    def add(self, record):
        self.records.append((self.clock.now, record))
        self.clock.pass_seconds(self.random.uniform(0.1, 4))

    def child(self, task):
        self.children.append(child := type(self)(self.random, self.clock, self.directory, self))
        child.prompt(task)
        return child

    def save(self, home, until):
        """Writes its file and its sub-agents' as they stood at some time, and yields the paths."""
        if records := [(time, record) for time, record in self.records if time < until]:
            path = home / self.file_name()
            path.parent.mkdir(parents=True, exist_ok=True)
            for child in self.children:
                yield from child.save(home, until)
            self.store(path, records)
            yield path

    def store(self, path, records):
        path.write_text("".join(f"{json.dumps(record)}\n" for _, record in records))

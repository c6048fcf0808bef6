"""Some weeks in which five people and their agents work on the same few files."""

import heapq
from collections import Counter
from contextlib import nullcontext
from datetime import datetime, timedelta
from itertools import count, cycle
from random import Random
from typing import NamedTuple

from tests.provenance.accuracy.agents import AGENTS
from tests.provenance.accuracy.agents.session import FileEdit, Session
from tests.provenance.accuracy.authorship import Prompt, text_of
from tests.provenance.accuracy.changes import Changes
from tests.provenance.accuracy.clones import Clock, Clone, Trunk
from tests.provenance.accuracy.formatting import formatted
from tests.provenance.accuracy.phrases import PYTHON, filled, language_of

PEOPLE = tuple(f"developer-{number}" for number in range(1, 6))
ARCHIVE = "archive"  # Sends some sessions a second time, with its own token.
_WAYS_TO_LAND = {"rebase": 60, "merge": 15, "squash": 15, "squash with a new message": 10}
_FIRST_FILES = 5
_HOUR, _DAY = 60, 24 * 60


class Push(NamedTuple):
    commit: str


class Upload(NamedTuple):
    sender: str
    session: Session
    until: datetime


class Story:
    """`events` is what the server is to receive, and `trunk.tree` the truth about the result."""

    def __init__(self, git, seed, tasks):
        self.events = []
        self.happened = Counter()
        self.unrecorded_overwrites = set()  # Prompts whose transcript lacks what was there.
        self.trunk = Trunk(git)
        self._random = Random(seed)
        self._clock = Clock()
        self._changes = Changes(self._random)
        self._agents = cycle(self._random.sample(AGENTS, len(AGENTS)))
        self._numbers = count(1)
        self._tasks = iter(range(tasks))
        self._senders = {}  # By session.
        self._late = set()
        self.clones = {name: Clone(git, name, self.trunk, self._clock) for name in PEOPLE}
        self._found_the_project()
        self._interleave([self._work(name) for name in PEOPLE])
        self._send_the_rest()

    @property
    def pushes(self):
        return [event for event in self.events if isinstance(event, Push)]

    @property
    def last_uploads(self):
        """Each session whole, from each who sends it."""
        uploads = (event for event in self.events if isinstance(event, Upload))
        return [upload for upload in uploads if upload.until == self._clock.now]

    def _chance(self, share, what=None):
        if (is_so := self._random.random() < share) and what:
            self.happened[what] += 1
        return is_so

    def _found_the_project(self):
        clone = self.clones[PEOPLE[0]]
        for _ in range(_FIRST_FILES):
            [step] = self._changes.new_file(clone.tree, None, None)
            clone.tree = clone.tree | {step.key: step.file}
        clone.commit()
        self.events.append(Push(clone.push()))

    def _interleave(self, workers):
        """Each yields the minutes for which it pauses."""
        waiting = [(self._clock.now, number, each) for number, each in enumerate(workers)]
        while waiting:
            time, number, worker = heapq.heappop(waiting)
            self._clock.now = max(self._clock.now, time)
            if (minutes := next(worker, None)) is not None:
                time = self._clock.now + timedelta(minutes=minutes)
                heapq.heappush(waiting, (time, number, worker))

    def _send_the_rest(self):
        for session, sender in self._senders.items():
            self.events.append(Upload(sender, session, self._clock.now))
            if self._chance(0.1, "sent twice"):
                self.events.append(Upload(ARCHIVE, session, self._clock.now))

    def _work(self, person):
        random, clone, sessions = self._random, self.clones[person], []
        for _ in self._tasks:
            yield random.uniform(5, 12 * _HOUR)
            clone.pull()
            if not (sessions and self._chance(0.2, "resumed")):
                sessions = [self._start(person) for _ in range(1 + self._chance(0.25))]
            if self._chance(0.06, "formatted everything"):
                self._format(clone, list(clone.tree))
                clone.commit()
            else:
                yield from self._task(clone, sessions)
                if self._chance(0.12, "abandoned"):
                    self._changes.discard(clone.tree, self.trunk.tree)
                    continue
                in_review = self._chance(0.1, "waited for days")
                yield random.uniform(_DAY, 5 * _DAY) if in_review else random.uniform(0, 3 * _HOUR)
            if clone.is_ahead:
                [way] = random.choices(list(_WAYS_TO_LAND), _WAYS_TO_LAND.values())
                self.happened[way] += 1
                self.events.append(Push(clone.land(way)))

    def _start(self, person):
        directory = str(self.clones[person].git.path)
        session = next(self._agents)(self._random, self._clock, directory)
        self._senders[session] = person
        if self._chance(0.25, "sent late"):
            self._late.add(session)
        return session

    def _task(self, clone, sessions):
        random = self._random
        # The oldest files are everybody's.
        keys = [random.choice(list(clone.tree)[: random.choice([4, None])]) for _ in range(2)]
        for _ in range(random.randint(1, 3)):
            clone.drafts.clear()
            for _ in range(random.randint(1, 3)):
                before, drafts = clone.tree, clone.drafts[:]
                if self._chance(0.25):
                    self._change(clone, keys, None, None)
                else:
                    self._ask(clone, keys, random.choice(sessions))
                    if self._chance(0.06, "undone"):
                        self._changes.discard(clone.tree, before)
                        clone.tree, clone.drafts = before, drafts
                yield random.uniform(0.5, 30)
            if clone.drafts[1:] and self._chance(0.2, "committed in parts"):
                yield from self._commit_parts(clone)
            if self._chance(0.35, "formatted"):
                self._format(
                    clone, [k for k, f in clone.tree.items() if f != clone.committed.get(k)]
                )
            clone.commit(amends=clone.is_ahead and self._chance(0.3, "amended"))
            yield 16 * _HOUR if self._chance(0.1) else random.uniform(0.2, 20)

    def _commit_parts(self, clone):
        """As with `git add --patch`, once all of the work is done. The last part is left."""
        random, drafts = self._random, clone.drafts[:-1]
        for number in sorted(random.sample(range(len(drafts)), min(len(drafts), 3))):
            clone.commit(part=drafts[number])
            yield random.choice([random.uniform(0, 1), random.uniform(1, 15)])

    def _format(self, clone, keys):
        files = {key: clone.tree[key] for key in keys}
        clone.tree = clone.tree | {
            key: formatted(file)
            for key, file in files.items()
            if language_of(file["path"]) is PYTHON
        }

    def _ask(self, clone, keys, session):
        wish = filled(self._random, "<verb> the <field> of each <noun>")
        prompt = Prompt(session.agent, session.name, f"Please {wish} ({next(self._numbers)})")
        session.prompt(prompt.text)
        is_delegated = self._chance(0.15, "delegated")
        task = f"You are helping with a larger change.\nYour part: {wish}."
        with session.delegate(task) if is_delegated else nullcontext(session) as worker:
            self._change(clone, keys, prompt, worker)
        if session not in self._late and self._chance(0.3):
            self.events.append(Upload(self._senders[session], session, self._clock.now))

    def _change(self, clone, keys, author, worker):
        for _ in range(self._random.randint(1, 4)):
            key = self._random.choice([each for each in keys if each in clone.tree])
            fails = bool(worker) and self._chance(0.05, "refused")
            for step in self._changes.any(clone.tree, key, author):
                before = clone.tree.get(step.key)
                if before and before["path"] != step.file["path"]:
                    self.happened["renamed"] += 1
                if worker:
                    self._record(worker, author, before, step, fails)
                if fails:
                    break
                clone.tree = clone.tree | {step.key: step.file}
                if step.key not in keys:
                    keys.append(step.key)
            if not fails:
                clone.drafts.append(clone.tree)

    def _record(self, worker, author, before, step, fails):
        """The agent picks one of the tools that could make the change."""
        path = step.file["path"]
        edit = FileEdit(
            f"{worker.directory}/{path}", before and text_of(before), text_of(step.file)
        )
        if before and before["path"] != path:
            worker.shell(f"git mv {before['path']} {path}", fails)
        elif edit.before == edit.after:
            return
        elif not before or self._chance(0.05, "overwritten"):
            if before:  # It cannot repeat what it has not seen.
                worker.read(edit.path, edit.before)
                if not worker.records_results:
                    self.unrecorded_overwrites.add(author)
            if self._chance(0.15, "here-document"):
                worker.shell(f"cat > {path} <<'EOF'\n{edit.after}EOF", fails)
            else:
                worker.write(edit, fails)
        elif step.everywhere:
            old, new = step.everywhere
            if self._chance(0.3, "sed"):
                worker.shell(f"sed -i 's/{old}/{new}/g' {path}", fails)
            else:
                worker.replace(edit._replace(old=old, new=new, is_everywhere=True), fails)
        elif edit.after.startswith(edit.before) and self._chance(0.1, "here-document"):
            worker.shell(f"cat >> {path} <<'EOF'\n{edit.after[len(edit.before) :]}EOF", fails)
        else:
            worker.replace(edit.with_snippets(step.is_within_a_line and self._chance(0.3)), fails)

"""What patches and shell commands do to files, if they succeed. Several agents share them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from monotrunk.transcripts.added_lines import Runs, added_between, added_by_hunks, split_lines
from monotrunk.transcripts.heredocs import heredocs, located
from monotrunk.transcripts.patches import from_section, patch_between
from monotrunk.transcripts.reader import Diff, Edit, Reading, Recent, Touch, Value
from monotrunk_models.capture import FileOpKind

PATCH_OPS: dict[str, FileOpKind] = {"add": "write", "update": "patch", "delete": "delete"}
PATCH_SECTION = re.compile(
    r"^\*\*\* (?:(Add|Update|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?|End Patch)\n?", re.M
)


@dataclass(slots=True)
class Effects:
    touches: list[Touch] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    def add(self, touch: Touch, added: Runs = (), moved_to: str = "") -> None:
        is_blind = touch.op == "write"
        if moved_to:
            self.touches.append(Touch("delete", touch.path, touch.directory))
            touch = Touch("write", moved_to, touch.directory)
        self.touches.append(touch)
        if added:
            self.edits.append(Edit(touch.path, touch.directory, added, is_blind=is_blind))

    def add_diff(self, patch: Callable[[], str]) -> None:
        """For the path that was added last. Only `DiffedEffects` works it out."""

    def correct_diff(self, patch: Callable[[], str]) -> None:
        """Replaces the diff of the only path."""

    def add_patch(self, patch: str, directory: str, below: str | None = "") -> None:
        """From the `*** Begin Patch` format, applied in `below` as seen from `directory`."""
        sections = PATCH_SECTION.split(patch)
        for at in range(1, len(sections), 4):
            action, path, moved_to, body = (part or "" for part in sections[at : at + 4])
            path, moved_to = path.strip(), moved_to.strip()
            if below != "":
                path, moved_to = located(below, path) or "", located(below, moved_to) or ""
            if path:
                touch = Touch(PATCH_OPS[action.lower()], path, directory)
                self.add(touch, added_by_hunks(split_lines(body)), moved_to)
                self.add_diff(partial(from_section, body, action == "Add"))

    def add_written_heredocs(self, script: str, directory: str) -> None:
        for heredoc in heredocs(script):
            for path, appends in heredoc.files:
                touch = Touch("patch" if appends else "write", path, directory)
                self.add(touch, added_between("", heredoc.body))
                self.add_diff(partial(patch_between, "", heredoc.body, not appends))

    def report(self, reading: Reading, call_id: str, shown_as: str = "") -> None:
        """`shown_as` is the id of the call in the conversation, if that is another."""
        reading.touches += self.touches
        reading.edits += (replace(edit, call_id=call_id) for edit in self.edits)


@dataclass(slots=True)
class DiffedEffects(Effects):
    diffs: list[Diff] = field(default_factory=list)

    def add_diff(self, patch: Callable[[], str]) -> None:
        if hunks := patch():
            self.diffs.append(Diff(self.touches[-1].path, self.touches[-1].directory, hunks))

    def correct_diff(self, patch: Callable[[], str]) -> None:
        self.diffs.clear()
        self.add_diff(patch)

    def report(self, reading: Reading, call_id: str, shown_as: str = "") -> None:
        Effects.report(self, reading, call_id)
        reading.diffs += (replace(diff, call_id=shown_as or call_id) for diff in self.diffs)


def new_effects(wants_results: bool) -> Effects:
    return DiffedEffects() if wants_results else Effects()


class Awaited(Recent[Value]):
    """For unanswered calls that hold whole files, of which fewer can be kept."""

    CAPACITY = 256

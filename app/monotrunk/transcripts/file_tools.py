"""The file and shell tools of Gemini CLI, Copilot CLI, OpenCode and Cursor, which differ mostly
in how they spell the same arguments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from monotrunk.transcripts.added_lines import Runs, added_between
from monotrunk.transcripts.call_text import PATHS, PLACES, in_full
from monotrunk.transcripts.effects import Effects, new_effects
from monotrunk.transcripts.heredocs import within
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.patches import patch_between
from monotrunk.transcripts.reader import (
    Edit,
    Remark,
    Touch,
    as_list,
    as_record,
    as_text,
    first_text,
)
from monotrunk_models.capture import FileOpKind

Action = FileOpKind | Literal["apply_patch", "shell"]

OLD_TEXTS = ("old_string", "oldString", "old_str")
NEW_TEXTS = ("new_string", "newString", "new_str", "content", "contents", "file_text")
PATCHES = ("patchText", "patch", "input")
WORKING_DIRECTORIES = ("dir_path", "directory", "workdir", "working_directory")
# The argument that says most about a call, best first.
TELLING = (
    *("command", "pattern", "glob_pattern", *PATHS, *PLACES),
    *("url", "query", "search_term", "question", "description", "intent", "prompt", "name"),
)


@dataclass(frozen=True, slots=True)
class Call:
    remark: Remark
    effects: Effects
    """What the call does if it succeeds."""

    def remark_for(self, call_id: str) -> Remark:
        return replace(self.remark, call_id=call_id)

    def correct(self, added: Runs, patch: Callable[[], str]) -> None:
        """The agent's own report knows what a whole-file write or a loose match replaced."""
        if len(self.effects.touches) == 1 and self.effects.touches[0].op in ("write", "patch"):
            touch = self.effects.touches[0]
            self.effects.edits[:] = [Edit(touch.path, touch.directory, added)] if added else []
            self.effects.correct_diff(patch)


def read_call(
    actions: Mapping[str, Action],
    tool: str,
    given: object,
    directory: str,
    wants_results: bool = False,
) -> Call:
    arguments, effects = as_record(given), new_effects(wants_results)
    text = first_text(arguments, TELLING)
    action = actions.get(tool)
    if action == "apply_patch":
        patch = as_text(given) or first_text(arguments, PATCHES)
        effects.add_patch(patch.replace("\r\n", "\n"), directory)
        text = ", ".join(touch.path for touch in effects.touches)
    elif action == "shell":
        where = within(directory, first_text(arguments, WORKING_DIRECTORIES))
        effects.add_written_heredocs(as_text(arguments.get("command")), where)
    elif action:
        path = first_text(arguments, (*PATHS, *PLACES))
        listed = [each for each in map(as_text, as_list(arguments.get("paths"))) if each]
        for each in [path] if path else listed or (["."] if action == "search" else []):
            added = _added(arguments) if action in ("write", "patch") else ()
            effects.add(Touch(action, each, directory), added)
            if action in ("write", "patch"):
                effects.add_diff(partial(patch_of_call, arguments, action == "write"))
    if wants_results and action != "apply_patch":
        text = in_full(text, arguments)
    return Call(Remark("tool", text, tool), effects)


def patch_of_call(arguments: Record, whole: bool) -> str:
    return "".join(
        patch_between(first_text(change, OLD_TEXTS), first_text(change, NEW_TEXTS), whole)
        for change in map(as_record, as_list(arguments.get("edits")) or [arguments])
    )


def _added(arguments: Record) -> Runs:
    changes = map(as_record, as_list(arguments.get("edits")) or [arguments])
    return tuple(
        run
        for change in changes
        for run in added_between(first_text(change, OLD_TEXTS), first_text(change, NEW_TEXTS))
    )

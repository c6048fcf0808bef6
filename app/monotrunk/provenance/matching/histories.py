"""What one clone's edits of a file say about each other."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby

from monotrunk.provenance.matching.diffs import FileDiff
from monotrunk.provenance.matching.edits import CandidateEdit, EditWriting
from monotrunk.provenance.matching.restating import restated_lines


def writings_of(edits: Sequence[CandidateEdit], files: Sequence[FileDiff]) -> list[EditWriting]:
    """Given latest first. What a blind write only repeated counts as used."""
    by_path = {name: file for file in files for name in (file.old_path, file.path)}
    read = [(set(file.whole), file) for file in files if file.whole]
    writings = [EditWriting(edit, rank) for rank, edit in enumerate(edits)]
    histories = defaultdict(list)
    for writing in reversed(writings):
        histories[writing.edit.clone, writing.edit.path].append(writing)
    for (_, path), history in histories.items():
        if write := next((each for each in history if each.edit.lines.is_blind), None):
            _discount_blind_writes(history, by_path.get(path) or _renamed(write, read))
        _note_what_followed(history)
    return writings


def _renamed(write: EditWriting, read: Sequence[tuple[set[str], FileDiff]]) -> FileDiff | None:
    """The commit's file that has most of its lines."""
    held = set(write.edit.lines.known.values())
    alike = ((len(held & keys), file) for keys, file in read)
    shared, file = max(alike, key=lambda each: each[0], default=(0, None))
    return file if 2 * shared > len(held) else None


def _discount_blind_writes(history: Sequence[EditWriting], file: FileDiff | None) -> None:
    committed = file.before if file else []
    restated = restated_lines([writing.edit.lines for writing in history], committed)
    for writing, positions in zip(history, restated, strict=True):
        writing.withhold(range(len(writing.keys)) if _is_mixed(writing, positions) else positions)
    if file and not (committed or file.kept):
        history[0].is_blind = False  # It made the file, so there was nothing to see.


def _is_mixed(writing: EditWriting, restated: Collection[int]) -> bool:
    """A write that mostly repeats a file also repeats whatever was uncommitted in it. The agent
    changed something, but of several new stretches nothing says which."""
    if not writing.is_blind or 2 * len(restated) <= len(writing.telling):
        return False
    return sum(not is_old for is_old, _ in groupby(writing.telling, restated.__contains__)) > 1


def _note_what_followed(history: Sequence[EditWriting]) -> None:
    removed: set[str] = set()
    opened: set[str] = set()
    for writing in reversed(history):
        lines = writing.edit.lines
        writing.removed_later = removed.intersection(lines.known.values())
        writing.opened_again = opened.intersection(writing.keys)
        if not writing.edit.is_late:
            opened.update(lines.known[number] for number in writing.own_openings)
        removed.update(lines.removed)
        writing.replaced = {at for at in writing.telling if writing.keys[at] in removed}

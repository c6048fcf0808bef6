"""A reverted Codex thread goes on in a new file, which refers to the old one for its past."""

import re
from collections.abc import Iterator
from pathlib import Path

ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
ROLLOUT = re.compile(rf"rollout-.*?-(?P<thread>{ID})(?:_(?P<part>{ID}))?\.jsonl(?:\.zst)?")
FOLDERS = ("sessions", "archived_sessions")


def earlier_files(path: Path) -> tuple[Path, ...]:
    """The thread's files before this one, in order. Their ids begin with their time of creation."""
    own = ROLLOUT.fullmatch(path.name)
    if not own or not own["part"]:
        return ()
    parts: dict[str, Path] = {}
    # Sorted, so that a file wins over its compressed twin, which may be half written.
    for file in sorted(_neighbours(path, f"rollout-*-{own['thread']}*")):
        if (named := ROLLOUT.fullmatch(file.name)) and (part := named["part"] or "") < own["part"]:
            parts.setdefault(part, file)
    return tuple(parts[part] for part in sorted(parts))


def _neighbours(path: Path, pattern: str) -> Iterator[Path]:
    """Codex files by day, as sessions/2026/01/31/, and moves what is archived."""
    yield from path.parent.glob(pattern)
    for folder in path.absolute().parents[:4]:
        if folder.name in FOLDERS:
            for name in FOLDERS:
                yield from folder.with_name(name).rglob(pattern)

"""Long tool output, which some agents keep in files beside the transcript."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from monotrunk.client.scanning import Scanner, pieces_of
from monotrunk.client.stored import Stored
from monotrunk.client.transcript_files import Transcript


def unsent_side_files(transcript: Transcript, stored: Stored, scanner: Scanner) -> dict[str, Path]:
    """By name. Agents write such a file once, so its size tells whether the stored one is whole."""
    path, session = transcript.path, transcript.identity.session
    if transcript.reader.agent == "claude-code":
        base, below = path.parent, (path.name.partition(".jsonl")[0], "tool-results")
    elif transcript.reader.agent.startswith("gemini") and Path(session).name == session:
        base, below = path.absolute().parent.parent, ("tool-outputs", f"session-{session}")
    else:
        return {}
    folder = base.joinpath(*below)
    # A link could lead to any file on this machine.
    if folder.is_symlink() or folder.parent.is_symlink() or not folder.is_dir():
        return {}
    files = {
        scanner.value(file.relative_to(folder).as_posix()): file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not file.is_symlink()
    }
    return {
        name: file
        for name, file in files.items()
        if stored.side_file_sizes.get(name) != file.stat().st_size
    }


def blobs_of(file: Path, scanner: Scanner, found: Counter[str], size: int) -> Iterator[bytes]:
    with file.open("rb") as stream:
        yield from _regrouped(scanner.pieces(pieces_of(stream), found), size)


def _regrouped(pieces: Iterable[bytes], size: int) -> Iterator[bytes]:
    held = bytearray()
    for piece in pieces:
        held += piece
        while len(held) >= size:
            yield bytes(held[:size])
            del held[:size]
    if held:
        yield bytes(held)

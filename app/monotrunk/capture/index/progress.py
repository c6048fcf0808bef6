"""How far a session has been indexed, and all that is needed to go on from there."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Self

from monotrunk import transcripts
from monotrunk.capture.index.sightings import Sightings
from monotrunk.transcripts import reader_state
from monotrunk.transcripts.formats import readers
from monotrunk.transcripts.reader import Reader

# Raise it when the readers, or what is made of their readings, improve. Every session is then
# indexed again.
READERS_VERSION = 2

Position = tuple[int, int, int]  # An event's generation, byte offset and id.
START: Position = (-1, 0, 0)


@dataclass
class IndexProgress:
    position: Position = START
    events: int = 0
    turns: int = 0

    # The rest is of the generation that is being read.
    reader: Reader | None = None  # None while the format is unknown.
    generation_events: int = 0
    first_turn: int = 1
    family: str = ""
    directory: str = ""
    seconds: float | None = None  # The latest time that a line gave.
    prompt_turn: int | None = None
    # A sub-agent may outlast the prompt that started it.
    prompt_turns_by_via: dict[str, int | None] = field(default_factory=dict)
    sightings: Sightings = field(default_factory=Sightings)

    @classmethod
    def load(cls, text: str) -> Self | None:
        """None if other code saved it, whose readers may hold other things."""
        basis, fields, reader = json.loads(text)
        if basis != _basis():
            return None
        readers()  # This process may not have loaded the reader's class yet.
        restored = {
            "position": tuple(fields["position"]),
            "reader": reader_state.restored(reader),
            "sightings": Sightings(**fields["sightings"]),
        }
        return cls(**fields | restored)

    def dump(self) -> str:
        fields = asdict(replace(self, reader=None))
        return json.dumps([_basis(), fields, reader_state.saved(self.reader)])

    def in_next_generation(self) -> "IndexProgress":
        """Only a known format's transcript replaces the one before."""
        first_turn = self.turns + 1 if self.reader else self.first_turn
        return IndexProgress(self.position, self.events, self.turns, first_turn=first_turn)


@cache
def _basis() -> str:
    digest = hashlib.sha256(b"%d" % READERS_VERSION)
    for file in [*sorted(Path(transcripts.__file__).parent.rglob("*.py")), Path(__file__)]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]

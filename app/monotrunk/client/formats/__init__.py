"""The formats that the client reads: `transcripts/formats/`, and any module dropped in here."""

from monotrunk.transcripts import formats
from monotrunk.transcripts.reader import Identity, Reader

OPENING_LINES = formats.OPENING_LINES  # The first release offered it here.


def readers() -> list[type[Reader]]:
    return formats.readers(__name__)


def detect(reopen: formats.Reopen, file_name: str = "") -> tuple[type[Reader], Identity] | None:
    return formats.detect(readers(), reopen, file_name)

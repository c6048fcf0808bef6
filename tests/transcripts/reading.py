"""Reads records with their format's reader, as an upload does."""

import io
from contextlib import nullcontext
from types import SimpleNamespace

from monotrunk.transcripts.formats import detect, readers
from tests.transcripts.samples import jsonl


def read(*lines, file_name=""):
    content = jsonl(*lines)
    reader_type, identity = detect(readers(), lambda: nullcontext(io.BytesIO(content)), file_name)
    reader = reader_type()
    reader.expect(identity)
    readings = [reader.read(line) for line in lines]
    return SimpleNamespace(
        identity=identity,
        summary=reader.summary,
        readings=readings,
        remarks=[(remark.role, remark.text) for each in readings for remark in each.remarks],
        ops=[(touch.op, touch.path) for each in readings for touch in each.touches],
        edits=[(edit.path, edit.added) for each in readings for edit in each.edits],
    )

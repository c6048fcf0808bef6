"""A first line that the client adds where an agent's own lines do not say which session they are.

It travels with the transcript, so whoever reads what was stored needs no file's location.
"""

import orjson

from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import Identity, Relation, as_text

TYPE = "monotrunk.preface"


def preface_line(agent: str, identity: Identity) -> bytes:
    """Without the time: some agents record none, and a file's own times change."""
    texts = {"session": identity.session, "parent": identity.parent or ""}
    texts["directory"] = identity.directory
    # A file's name need not be Unicode, and JSON must be.
    valid = {key: text.encode(errors="replace").decode() for key, text in texts.items()}
    return orjson.dumps({"type": TYPE, "agent": agent, **valid}) + b"\n"


def prefaced(record: Record, agent: str) -> Identity | None:
    if record.get("type") != TYPE or record.get("agent") != agent:
        return None
    session, parent = as_text(record.get("session")), as_text(record.get("parent")) or None
    directory = as_text(record.get("directory"))
    relation: Relation | None = "sub-agent" if parent else None
    return Identity(session, parent, directory, None, relation) if session else None

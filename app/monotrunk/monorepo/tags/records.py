"""Tags as they are stored: a ref for Git, and a record for the API, always together."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple, Self, cast

from monotrunk.git.batch import Batch
from monotrunk.git.objects import TAG, TYPE_NAMES, AnnotatedTag, GitObject
from monotrunk.git.workspace import ObjectInfo
from monotrunk.monorepo.trunk.tips import TAG_PREFIX
from monotrunk_models.monorepo import Tag

REF_PREFIX = TAG_PREFIX

_LAST_SECOND = int(datetime(9999, 12, 31, tzinfo=UTC).timestamp())


class TagRecord(NamedTuple):
    name: str
    tag_id: str
    object_id: str
    object_type: str
    tagger: str
    message: str
    created_at: datetime

    @classmethod
    def lightweight(cls, name: str, target: ObjectInfo) -> Self:
        kind = TYPE_NAMES[target.kind]
        return cls(name, target.oid, target.oid, kind, "", "", datetime.now(UTC))

    @classmethod
    def pushed(cls, name: str, stored: GitObject, target: ObjectInfo) -> Self:
        """Of an annotated tag from a Git client, which finally points at `target`."""
        assert stored.kind == TAG
        tag = AnnotatedTag.read(stored.data)
        tagger, created_at = "unknown", datetime.now(UTC)
        if tag.tagger:
            tagger = tagger_text(_text(tag.tagger.name), _text(tag.tagger.email))
            created_at = datetime.fromtimestamp(min(tag.tagger.seconds, _LAST_SECOND), UTC)
        message = _text(tag.message).removesuffix("\n")
        kind = TYPE_NAMES[target.kind]
        return cls(name, stored.oid, target.oid, kind, tagger, message, created_at)

    def shown(self) -> Tag:
        return {
            "name": self.name,
            "tag_id": self.tag_id,
            "object_id": self.object_id,
            "object_type": cast(Literal["commit", "tree", "blob"], self.object_type),
            "tagger": self.tagger,
            "message": self.message,
            "created_at": self.created_at.isoformat(timespec="microseconds"),
        }


def tagger_text(name: str | None, email: str | None) -> str:
    return f"{name} <{email}>" if name and email else name or email or "unknown"


async def store(batch: Batch, scope: str, records: Sequence[TagRecord]) -> None:
    if not records:
        return
    columns = zip(*records, strict=True)
    await batch.transaction.execute("monorepo/tag_store", batch.repository.id, scope, *columns)
    for tag in records:
        peeled = tag.object_id if tag.object_id != tag.tag_id else None
        batch.set_ref(scope, REF_PREFIX + tag.name, tag.tag_id, peeled)


async def delete(batch: Batch, scope: str, names: Sequence[str]) -> int:
    """Returns how many of them there were."""
    if not names:
        return 0
    await batch.prepare_to_delete(len(names))
    rows = await batch.transaction.fetch("monorepo/tag_delete", batch.repository.id, scope, names)
    for row in rows:
        batch.set_ref(scope, REF_PREFIX + row["name"], None)
    return len(rows)


def _text(raw: bytes) -> str:
    return raw.replace(b"\0", b"").decode(errors="replace")

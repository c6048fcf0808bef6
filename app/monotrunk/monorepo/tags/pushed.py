"""The tags of a push, which become those of the tag API."""

from collections.abc import Mapping, Sequence

from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import TAG
from monotrunk.git.protocol import Command
from monotrunk.git.workspace import ObjectInfo
from monotrunk.monorepo.tags import records
from monotrunk.monorepo.tags.records import REF_PREFIX, TagRecord
from monotrunk.monorepo.trunk.writer import WriteBatch

NOT_MOVED = "a tag is not moved by force; delete it first, or choose another name"


async def describe_tags(
    incoming: Incoming, targets: Mapping[str, ObjectInfo]
) -> dict[str, TagRecord]:
    """By ref name, for those of a push's targets that are tags."""
    tags = {ref: info for ref, info in targets.items() if ref.startswith(REF_PREFIX)}
    found = {
        ref: TagRecord.lightweight(ref.removeprefix(REF_PREFIX), info) for ref, info in tags.items()
    }
    annotated = [ref for ref, info in tags.items() if info.kind == TAG]
    if annotated:
        ids = [tags[ref].oid for ref in annotated]
        peeled = await incoming.workspace.describe([f"{oid}^{{}}" for oid in ids])
        objects = [each async for each in incoming.workspace.read_objects(ids)]
        for ref, stored, target in zip(annotated, objects, peeled, strict=True):
            assert target, "the pack was checked for connectivity"
            found[ref] = TagRecord.pushed(found[ref].name, stored, target)
    return found


async def store_tags(
    batch: WriteBatch, scope: str, commands: Sequence[Command], described: Mapping[str, TagRecord]
) -> None:
    """Carries out those of the commands that are about tags."""
    tags = [command for command in commands if command.ref.startswith(REF_PREFIX)]
    deleted = [ref.removeprefix(REF_PREFIX) for ref, _, new in tags if new is None]
    await records.delete(batch, scope, deleted)
    await records.store(batch, scope, [described[ref] for ref, _, new in tags if new])

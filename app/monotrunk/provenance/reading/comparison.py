"""The sessions behind the lines that a comparison or a change list adds."""

from collections.abc import Sequence
from dataclasses import replace

from monotrunk.auth.caller import Caller
from monotrunk.monorepo import paths
from monotrunk.monorepo.history.blame import blame_located
from monotrunk.monorepo.history.revisions import locate
from monotrunk.provenance.matching.diffs import blocks_of
from monotrunk.provenance.reading.blame import with_sources
from monotrunk.provenance.reading.explaining import Explainer
from monotrunk.provenance.service import Provenance
from monotrunk_models.history import PatchedFile
from monotrunk_models.provenance import SourcedFile

_MAX_PARTS = 200


async def sources_of_patches(
    provenance: Provenance, caller: Caller, path: str, head: str, files: Sequence[PatchedFile]
) -> list[SourcedFile]:
    """For patches that end at `head`. Each takes a git process, so ask for a page of them."""
    located = await locate(provenance.monorepo, provenance.admit(caller), path, head)
    explainer = Explainer(provenance, located)
    found: list[SourcedFile] = []
    for file in files:
        blocks = blocks_of((file["patch"] or "").encode())
        parts = [(each.start, each.numbers[-1]) for each in blocks if each.added]
        here = replace(located, inside=paths.relative(file["path"], located.scope))
        entry = await here.find() if parts else None
        if entry and entry.is_file:
            only = parts if len(parts) <= _MAX_PARTS else [(parts[0][0], parts[-1][1])]
            blamed = await blame_located(here, only)
            ranges = (await with_sources(provenance, caller, blamed, explainer, head))["ranges"]
            found.append({"path": file["path"], "ranges": [*ranges]})
    return found

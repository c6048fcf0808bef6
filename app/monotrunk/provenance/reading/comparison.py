"""The sessions behind the lines that a comparison or a change list adds."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from monotrunk.auth.caller import Caller
from monotrunk.monorepo import paths
from monotrunk.monorepo.history.blame import blame_located
from monotrunk.monorepo.history.revisions import locate
from monotrunk.provenance.origins import spans
from monotrunk.provenance.reading.blame import with_sources
from monotrunk.provenance.reading.explaining import Explainer
from monotrunk.provenance.service import Provenance
from monotrunk.web.errors import ApiError
from monotrunk_models.provenance import SourcedFile

_MAX_PARTS = 200


async def sources_of_lines(
    provenance: Provenance,
    caller: Caller,
    path: str,
    rev: str,
    lines: Mapping[str, Collection[int]],
    seconds: float,
) -> tuple[list[SourcedFile], bool]:
    """For some lines of files below `path`. With whether the time ran out before the last file."""
    located = await locate(provenance.monorepo, provenance.admit(caller), path, rev)
    explainer = Explainer(provenance, located, seconds)
    found: list[SourcedFile] = []
    for file, numbers in lines.items():
        here = replace(located, inside=paths.relative(file, located.scope))
        entry = await here.find() if numbers and explainer.has_time() else None
        if entry and entry.is_file:
            parts = [(first, last) for first, last, _ in spans(dict.fromkeys(numbers))]
            only = parts if len(parts) <= _MAX_PARTS else [(parts[0][0], parts[-1][1])]
            try:
                blamed = await blame_located(here, only)
            except ApiError:  # Too large for blame, which is no reason to hide its diff.
                continue
            ranges = (await with_sources(provenance, caller, blamed, explainer, rev))["ranges"]
            found.append({"path": file, "ranges": [*ranges]})
    return found, explainer.is_cut

"""Which names a branch may have, and which refs can stand together."""

from collections.abc import Iterable, Iterator, Set

from monotrunk.git.batch import Batch
from monotrunk.git.names import enclosing_refs, is_ref_name, unstorable_ref_fault
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, quoted
from monotrunk.monorepo.trunk import tips

_MAX_BYTES = 255


def branch_name_fault(ref: str) -> str | None:
    name = ref.removeprefix(tips.BRANCH_PREFIX)
    if not is_ref_name(ref) or paths.CONTROL.search(name) or name == "HEAD":
        return "not a valid branch name; see git help check-ref-format"
    if len(name.encode()) > _MAX_BYTES:
        return f"a branch name has at most {_MAX_BYTES} bytes; choose a shorter one"
    if ref.startswith(f"{tips.MAIN}/"):
        return "Git cannot keep a branch under main/ beside main; choose another name"
    fault = unstorable_ref_fault(ref)
    return fault and f"clients could not store this ref: {fault}"


def clashes(existing: Set[str], created: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each new ref that Git could not keep beside another, with that other."""
    names = set(existing)
    inside = {outer: name for name in names for outer in enclosing_refs(name)}
    for ref in created:
        outer = enclosing_refs(ref)
        if other := inside.get(ref) or next(filter(names.__contains__, outer), None):
            yield ref, other
        else:
            names.add(ref)
            inside.update(dict.fromkeys(outer, ref))


async def require_room(batch: Batch, scope: str, ref: str) -> None:
    for _, other in clashes((await batch.all_refs(scope)).keys(), [ref]):
        raise conflict(f"{quoted(other)} exists, so {quoted(ref)} cannot; choose another name")

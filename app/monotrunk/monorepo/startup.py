"""What a server does to the monorepo before it takes requests."""

import logging
from functools import partial

from monotrunk.errors import UserError
from monotrunk.git.batch import Batch
from monotrunk.git.objects import Description
from monotrunk.git.tree import EMPTY_TREE
from monotrunk.monorepo import paths
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import tips, trees

log = logging.getLogger(__name__)


async def prepare(monorepo: Monorepo) -> None:
    """Safe for several nodes at once, and after a crash half-way."""
    await _refuse_stranded_state(monorepo)
    roots = monorepo.layout.roots
    await monorepo.write(partial(_add_missing_roots, roots))
    for root in (f"/{name}" for name in roots):
        if monorepo.layout.can_have_tip(root) and not await monorepo.materializer.ensure_tip(root):
            log.warning("a configured root is a file", extra={"root": root})


async def _refuse_stranded_state(monorepo: Monorepo) -> None:
    database, import_dir = monorepo.database, monorepo.layout.import_dir
    is_unreviewed = monorepo.is_trunk and not monorepo.protection
    if is_unreviewed and (rows := await database.fetch("monorepo/change_list_list_open")):
        links = ", ".join(row["link"] for row in rows)
        raise UserError(
            f"Cannot start in the trunk form while change lists are open ({links}): "
            "start in the Review form or with a protected directory, and merge or close them."
        )
    if path := await database.fetch_value("monorepo/import_dir_find_misfit", import_dir):
        raise UserError(
            f"monorepo.import_dir cannot be {import_dir!r} because of the repository at {path!r}: "
            "set it back to what it was."
        )


async def _add_missing_roots(roots: tuple[str, ...], batch: Batch) -> None:
    tip = await batch.ref(paths.ROOT, tips.MAIN)
    root = await batch.tree_of(tip) if tip else EMPTY_TREE
    missing = [name for name in roots if root.get(name.encode()) is None]
    for name in missing:
        root = root.with_entry(name.encode(), trees.new_directory(batch))
    if missing:
        message = f"Add roots: {', '.join(missing)}" if tip else "Initialize the monorepo"
        await tips.extend(batch, paths.ROOT, batch.add_tree(root).oid, Description.now(message))

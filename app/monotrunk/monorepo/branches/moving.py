"""Moving a branch, which takes its open change list along."""

from monotrunk.monorepo.errors import conflict
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.trunk import landing
from monotrunk.monorepo.trunk.landing import Cause, RefMove
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.web.errors import ApiError


def branches_are_off() -> ApiError:
    return conflict("this server has no branches; they need the trunk form and monorepo.branches")


async def follower_of(batch: WriteBatch, path: str, ref: str) -> ChangeList | None:
    """A server starts with none open unless it protects something."""
    if not batch.protection:
        return None
    return await change_lists.find_following(batch.transaction, path, ref)


async def move_branch(
    batch: WriteBatch,
    cause: Cause,
    path: str,
    move: RefMove,
    follower: ChangeList | None,
    base: str | None,
) -> None:
    """`base` is where the new head left `main`. With a follower this writes SQL."""
    landing.land_on_branch(batch, cause, path, move)
    if follower and move.new:
        await change_lists.set_head(batch, follower, base, move.new, cause.actor)
    elif follower:
        await change_lists.set_status(batch, follower, "Closed", cause.actor)

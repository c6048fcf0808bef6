"""The route by which CI hears of changes."""

import asyncio

from monotrunk.auth.handlers.identity import caller_of, confirm_caller
from monotrunk.monorepo.feed.operations import follow_changes
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.request import ApiRequest
from monotrunk_models.feed import FeedPage


async def list_changes(monorepo: Monorepo, request: ApiRequest) -> FeedPage:
    caller = monorepo.access.reader(caller_of(request))
    query = request.operation.parse_query(request.query)
    asked = query["path"], query.get("cursor"), query["limit"]
    if not query["wait"]:
        return await follow_changes(monorepo, caller, *asked)
    patience = asyncio.create_task(request.linger(query["wait"]))
    try:
        page = await follow_changes(monorepo, caller, *asked, until=patience)
    finally:
        patience.cancel()
    await confirm_caller(request)
    return page

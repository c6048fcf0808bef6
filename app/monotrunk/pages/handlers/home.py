"""The home page."""

from starlette.responses import Response

from monotrunk.capture.sessions.search import SessionFilter
from monotrunk.monorepo import paths
from monotrunk.monorepo.history.revisions import locate
from monotrunk.pages.handlers.code import entries_of
from monotrunk.pages.handlers.sessions import find_sessions
from monotrunk.pages.handlers.visit import Visit

_RECENT = 10
_NAMES_OF_A_ROOT = 12


async def show_home(visit: Visit) -> Response:
    site = visit.site
    roots, changes = [], []
    if visit.reader or not visit.provenance:
        located = await locate(site.monorepo, visit.caller, paths.ROOT)
        for root in (await entries_of(visit, located))[:100]:
            below = await entries_of(visit, located, root.path) if root.kind == "directory" else []
            below = [each for each in below if each.name != ".gitkeep"]
            roots.append((root, below[:_NAMES_OF_A_ROOT], len(below)))
        # The root's first commit is the server's own, and holds only the empty roots.
        changes = [each for each in await site.last_changes(located, _RECENT) if each["parents"]]
    sessions = (await find_sessions(visit, SessionFilter(), _RECENT))[0] if visit.provenance else []
    names = site.monorepo.layout.roots
    return await visit.show(
        "home.html",
        roots=sorted(roots, key=lambda each: not each[2]),
        changes=changes,
        sessions=sessions,
        usual_root="project" if "project" in names else names[-1],
    )

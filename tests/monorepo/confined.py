"""A closed server with one confined token, and secrets of every kind outside its scopes."""

from types import SimpleNamespace

from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import blob_id, clone, local, propose, publish
from tests.support.tokens import issue

# Every name, message and content outside the scope has this word in it.
WORD = "classified"
SECRET = "".join(f"{WORD} line {number}\n" for number in range(200))
SCOPE, OUTSIDE = "/project/team/app", f"/project/team/{WORD}"
CLOSED = {"git": {"anonymous_access": False}}


def build_world(server, git):
    staff = Api(server)
    is_review = server.config["git"].get("push_auth") is None
    first_root = staff.tip("/")
    hidden = local(git, {f"{WORD}.txt": SECRET})
    own = local(git, {"a.txt": "a\n", "sub/b.txt": "b\n"})
    own.commit({"a.txt": "a2\n"}, "Second")
    for repository, path in ((hidden, OUTSIDE), (own, SCOPE)):
        if is_review:
            ok(staff.merge(propose(repository, "start", remote=staff.url(path))))
        else:
            repository("push", staff.url(path), "main")
    publish(git, staff, f"/third-party/{WORD}", {"lib.c": SECRET * 2})
    publish(git, staff, "/third-party/lib", {"src/x.c": "int x;\n", WORD: SECRET * 3})
    hidden = clone(git, staff, OUTSIDE)
    link = None
    if is_review:
        hidden.commit({f"{WORD}.txt": SECRET * 4}, f"More {WORD}")
        link = propose(hidden, "more")
        hidden("reset", "--hard", "HEAD~")
    ok(staff.tag(SCOPE, "own", message="Own"))
    ok(staff.tag(SCOPE, f"{WORD}-root", target=staff.tip("/"), message=WORD))
    ok(staff.tag(SCOPE, f"{WORD}-light", target=hidden.head()))
    for path in ("/", OUTSIDE, f"/third-party/{WORD}"):
        ok(staff.tag(path, f"{WORD}-tag", message=WORD))
    ids = {
        "commit": hidden.head(),
        "tree": hidden("rev-parse", "HEAD^{tree}"),
        "blob": blob_id(SECRET.encode()),
        "root": staff.tip("/"),
        "above": staff.tip("/project"),
        "tag": staff.refs(SCOPE)[f"refs/tags/{WORD}-root"],
    }
    token = issue(
        server, owner="bot", sessions="all", write=[SCOPE], read=[SCOPE, "/third-party/lib/src"]
    )
    return SimpleNamespace(
        staff=staff,
        agent=staff.using(token),
        hidden=hidden,
        ids=ids,
        link=link,
        first_root=first_root,
    )

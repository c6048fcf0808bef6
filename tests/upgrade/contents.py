"""What the first release is given to store, and what it is then asked about it."""

import subprocess
from urllib.parse import quote, urlencode

from tests.capture.support import PREFIX, Producer, event, file_op, secret
from tests.capture.support import ok as captured
from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import propose
from tests.provenance.team import AgentSession, at, function
from tests.transcripts.samples import ClaudeSession, jsonl
from tests.upgrade.snapshot import clone_name

APP, PAY, LIBRARY = "/project/app", "/project/pay", "/third-party/lib"
FILES = {"README.md": "# App\n", "src/main.py": "print(1)\n", "src/é x/util.py": "", "doc/a": "a\n"}
PAYLOAD = {"text": "tab\t, backslash\\, NUL\0, newline\n, \\.\n, é", "number": 1.5}
EVENTS = [event("0:0", PAYLOAD), event("0:1", None, "tool_call")]


def large(word):
    """Too much for a row of the pack log, so it is uploaded; yet it compresses to very little."""
    return f"{word}\n" * 400_000


def fill_trunk(server, git):
    """Returns the ids of what was stored, the paths to clone, and the questions to ask."""
    api = Api(server)
    app, library = git.init("app"), git.init("library")
    first = app.commit(FILES, "Start the app")
    app("push", api.url(APP), "main")
    app.commit({"large.txt": large("first")}, "Add a large file")
    app.commit({"src/main.py": "print(2)\n"}, "Count to two")
    app("push", api.url(APP), "main")
    library.commit({"lib.c": "int x;\n"}, "Start the library")
    library("tag", "--annotate", "--message", "One", "v1")
    library("push", api.url(LIBRARY), "main", "v1", "main:refs/heads/stable")
    paths = ["/", "/project", APP, f"{APP}/src", f"{APP}/doc", LIBRARY]
    _keep_clones(server, git, paths)
    server.admin("compact")

    app.commit({"large.txt": large("second")}, "Rewrite the large file")
    app("push", api.url(APP), "main")
    library.commit({"lib.c": "int y;\n"}, "Rename x")
    library("push", api.url(LIBRARY), "main")
    ok(api.save(f"{APP}/src/main.py", "print(3)\n"))
    ok(api.create(f"{APP}/doc", "b"))
    ok(api.move(f"{APP}/doc", "a", f"{APP}/doc", "c", is_directory=False))
    ok(api.tag(APP, "v1", message="First", target=first))
    ok(api.tag(APP, "light"))
    library("push", api.url("/third-party/gone"), "main")
    ok(api.remove_import("/third-party/gone"))

    ids = _fill_capture(server, git.path) | {"first_commit": first}
    _fill_linked(server, git)
    questions = [
        *_code_questions(paths),
        _get("/api/v1/blob", path=f"{APP}/src/main.py"),
        _get("/api/v1/blob", path=f"{APP}/src/main.py", refs=first),
        _get(f"/api/v1/file/blob/{app('rev-parse', 'HEAD:large.txt')}"),
        _get(f"/api/v1/file/blob/{app('rev-parse', 'HEAD~:large.txt')}"),
        _get("/api/v1/tags/v1", path=APP),
        _get("/api/v1/tree", path="/third-party"),
        *_capture_questions(ids),
    ]
    return ids, paths, questions


def _fill_capture(server, scratch):
    producer = Producer(server)
    session = producer.new_session(APP, "by-hand", started_at="2026-01-02T03:04:05Z")
    digest, more = session.upload(b'{"prompt": "hello"}\n'), session.upload(b'{"reply": "hi"}\n')
    captured(session.events(*EVENTS, batch_id="first"))
    captured(session.file_ops(file_op("src/main.py", digest=digest), batch_id="first-ops"))
    captured(session.checkpoint("first", transcript_digest=digest))
    captured(session.checkpoint("second", transcript_digest=more, appends_to="first"))

    _sync(server, scratch, APP, ClaudeSession().story())
    [synced] = set(producer.search()) - {session.id}

    erased = producer.new_session(APP, "erased")
    captured(erased.events(event("0:0", "forget this")))
    server.admin("tombstone", "--erase", erased.id)
    return {"session": session.id, "synced": synced, "erased": erased.id, "digest": digest}


def _sync(server, scratch, repo, records):
    transcript, token = scratch / f"{clone_name(repo)}.jsonl", scratch / "token"
    transcript.write_bytes(jsonl(*records))
    token.write_text(secret("agent"))
    options = (f"--server={server.url}", f"--token-file={token}", f"--repo={repo}")
    command = [*server.command, "capture", "sync", *options, transcript]
    subprocess.run(command, env=server.environment, check=True)


def _fill_linked(server, git):
    """An agent's work, by a plain push and by one with a merge, and a later clone from below."""
    session = AgentSession(PAY).prompt(0, "Add the tax").edit(1, "src/tax.py", function("tax"))
    session.prompt(2, "Add the fee").edit(3, "src/tax.py", function("fee"))
    _sync(server, git.path, PAY, session.records)
    pay = git.init("pay")
    pay.environment |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), at(9).isoformat())
    pay.commit({"src/tax.py": function("tax")}, "Add the tax")
    pay("push", server.git_url(PAY), "main")
    pay("switch", "--create", "fee")
    pay.commit({"src/tax.py": function("tax") + function("fee")}, "Add the fee")
    pay.commit({"src/tax.py": "".join(map(function, ("tax", "fee", "by_hand")))}, "Add more")
    pay("switch", "main")
    pay("merge", "--no-ff", "--no-edit", "fee")
    pay("push", server.git_url(PAY), "main")
    git("ls-remote", server.git_url(f"{PAY}/src"))


def fill_review(server, git):
    api = Api(server)
    start = git.init("start")
    start.commit(FILES, "Start the app")
    ok(api.merge(propose(start, "main", remote=api.url(APP))))
    paths = ["/", APP]
    _keep_clones(server, git, paths)

    app, links = git.clone(api.url(APP), "app"), {}
    for status in ("merged", "closed", "open"):
        app("checkout", "--quiet", "--detach", "origin/main")
        app.commit({f"{status}.txt": f"{status}\n"}, f"Add a file that is {status}")
        links[status] = propose(app, status)
    ok(api.merge(links["merged"]))
    ok(api.post(f"/cl/{links['closed']}/close"))

    page = {"page": 1, "per_page": 50}
    everything = {"pagination": page, "additional": {"status": "all", "asc": True}}
    questions = [*_code_questions(paths), ("POST", "/api/v1/cl/list", everything)]
    for link in links.values():
        questions += [_get(f"/api/v1/cl/{link}/{part}") for part in ("detail", "files-list")]
        diffs = {"pagination": page, "additional": ""}
        questions.append(("POST", f"/api/v1/cl/{link}/files-changed", diffs))
    return links, paths, questions


def _keep_clones(server, git, paths):
    for path in paths:
        place = server.directory / "clones" / clone_name(path)
        git("clone", "--quiet", "--template=", server.git_url(path), place)


def _get(route, **query):
    return "GET", f"{route}?{urlencode(query)}".removesuffix("?"), None


def _code_questions(paths):
    for path in paths:
        yield _get("/api/v1/tree", path=path)
        yield _get("/api/v1/tags/list", path=path, page=1, per_page=50)


def _capture_questions(ids):
    yield _get(f"{PREFIX}/sessions")
    yield _get(f"{PREFIX}/sessions", file=f"{APP}/src/main.py")
    yield _get(f"{PREFIX}/repos/{quote(APP, safe='')}/sessions")
    yield _get(f"{PREFIX}/sessions/{ids['session']}/blobs/{ids['digest']}")
    for name in ("session", "synced", "erased"):
        for part in ("", "/events", "/file-ops", "/checkpoints", "/transcript"):
            yield _get(f"{PREFIX}/sessions/{ids[name]}{part}")

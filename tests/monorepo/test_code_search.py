"""`/search/code` finds what `git grep` finds in a clone."""

import pytest

from tests.monorepo.api import ok
from tests.monorepo.confined import CLOSED, OUTSIDE, SCOPE, WORD, build_world
from tests.monorepo.repositories import publish
from tests.support import Git
from tests.support.archives import unpacked


def pages(api, **query):
    while True:
        page = api.get("/search/code", **query).raise_for_status().json()
        assert not page["truncated"]
        yield page["items"]
        if page["next_cursor"] is None:
            return
        query["cursor"] = page["next_cursor"]


def lines(*found):
    return [(each["path"], each["line"], each["text"]) for page in found for each in page]


def search(api, path, q, **query):
    return lines(*pages(api, path=path, q=q, **query))


def grep(clone, path, *arguments):
    finished = clone.run(
        "grep", "-I", "-n", "-z", *arguments, env={"LC_ALL": "C.UTF-8"}, text=False
    )
    found, rest = [], finished.stdout.decode()
    while rest:
        name, line, rest = rest.split("\0", 2)
        text, _, rest = rest.partition("\n")
        found.append((f"{path}/{name}", int(line), text))
    return found


@pytest.mark.parametrize(
    ("q", "options", "arguments"),
    [
        ("needle", {}, ["-F"]),
        ("NEEDLE", {"ignore_case": True}, ["-F", "-i"]),
        ("a.c", {}, ["-F"]),
        ("(x", {}, ["-F"]),
        ("--help", {}, ["-F"]),
        ("-e", {"regex": False}, ["-F"]),
        ("a.c", {"regex": True}, ["-P"]),
        (r"^needle = \d{2,}$|^hay", {"regex": True}, ["-P"]),
        ("^.cole$", {"regex": True, "ignore_case": True}, ["-P", "-i"]),
    ],
)
def test_it_agrees_with_git_grep(trunk, samples, q, options, arguments):
    path, clone, _ = samples
    assert search(trunk, path, q, **options) == grep(clone, path, *arguments, "-e", q) != []


def test_case_is_ignored_in_every_script_and_a_literal_is_literal(trunk, samples):
    def texts(q, **options):
        return [text for *_, text in search(trunk, samples[0], q, **options)]

    assert texts("école") == ["école"]
    assert texts("École", ignore_case=True) == ["ÉCOLE", "école"]
    assert texts("ждя", ignore_case=True) == ["ЖДЯ"]
    assert texts("a\\Eb.") == texts("A\\EB.", ignore_case=True) == ["a\\Eb."]
    assert texts("--open-files-in-pager=false") == []


@pytest.mark.parametrize(
    ("glob", "names"),
    [
        ("*.py", {"src.py", "src/main.py", "src/lib/util.py"}),
        ("/*.py", {"src.py"}),
        ("src/*.py", {"src/main.py"}),
        ("src/**/util.[ch]", {"src/lib/util.c"}),
        ("src/lib/", {"src/lib/util.c", "src/lib/util.py"}),
        ("--output=x", {"--output=x"}),
        (":(top)a", {":(top)a"}),
        (":(exclude)src/x", set()),
        ("\\*", {"*"}),
    ],
)
def test_globs(trunk, samples, glob, names):
    found = search(trunk, samples[0], "needle", glob=glob, limit=2)
    assert {path.removeprefix(f"{samples[0]}/") for path, *_ in found} == names


@pytest.mark.parametrize("name", ["src", "src/main.py", "*", "-d", "--output=x"])
def test_a_path_is_taken_literally(trunk, samples, name):
    path, clone, _ = samples
    expected = grep(clone, path, "needle", "--", f":(literal){name}")
    assert search(trunk, f"{path}/{name}", "needle", limit=2) == expected != []


@pytest.mark.parametrize("limit", [1, 4])
def test_pages_add_up(trunk, samples, limit):
    path, clone, _ = samples
    *full, last = pages(trunk, path=path, q="needle", limit=limit)
    assert {len(page) for page in full} == {limit} and last
    assert lines(*full, last) == grep(clone, path, "needle")


def test_pages_stay_on_their_commit(trunk, git, place):
    publish(git, trunk, place, {"d/a": "x1\nx2\n", "d/b": "x3\n"})
    paging = pages(trunk, path=f"{place}/d", q="x", limit=1)
    first = next(paging)
    trunk.tip(f"{place}/d")  # Gives it a tip, whose commits have other ids.
    ok(trunk.save(f"{place}/d/b", "x4\n"))
    assert [text for *_, text in lines(first, *paging)] == ["x1", "x2", "x3"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"q": "(x", "regex": True}, "missing closing parenthesis"),
        ({"q": "😀" * 511 + "(", "regex": True}, "missing closing parenthesis"),
        ({"q": "(((a{1,999}){1,999}){1,999})", "regex": True}, "too large"),
        ({"q": ""}, "q"),
        ({"q": "a\nb"}, "q"),
        ({"q": "a\0"}, "q"),
        ({"q": "a", "regex": "maybe"}, "regex"),
        ({"q": "a", "glob": "../*"}, "glob"),
        ({"q": "a", "cursor": "--all"}, "cursor"),
    ],
)
def test_bad_input_is_refused_with_its_cause(trunk, query, cause):
    response = trunk.get("/search/code", path="/project/fixed", **query)
    assert response.status_code == 400 and cause in response.json()["error"]["message"]


def test_a_pattern_that_backtracks_without_end_is_refused(trunk, git, place):
    publish(git, trunk, place, {"a": "a" * 60 + "!b\n"})
    response = trunk.get("/search/code", path=place, q="^(a|aa)+b", regex=True)
    assert response.status_code == 400 and "limit" in response.text


def test_line_endings_marks_and_bytes_that_are_not_text(trunk, git, place):
    files = {"dos": b"\xef\xbb\xbfone end\r\n\r\ntwo end\r\n", "latin\udce9": b"\xe9 END\n"}
    publish(git, trunk, place, files)
    found = search(trunk, place, "end$", regex=True, ignore_case=True, limit=1)
    assert found == [
        (f"{place}/dos", 1, "one end"),
        (f"{place}/dos", 3, "two end"),
        (f"{place}/latin\ufffdE9", 1, "\ufffd END"),
    ]
    assert trunk.get("/raw", path=found[2][0]).content == b"\xe9 END\n"
    assert search(trunk, found[2][0], "END") == found[2:]


def test_a_long_line_gives_the_part_around_its_match(trunk, git, place):
    fits = "x" * 994 + "needle"
    publish(git, trunk, place, {"a": f"{'€' * 10**6}needle{'€' * 10**6}\n{fits}\r\n{fits}!\n"})
    (items,) = pages(trunk, path=place, q="needle")
    assert [(each["text"], each["text_truncated"]) for each in items] == [
        (f"{'€' * 66}needle{'€' * 264}", True),
        (fits, False),
        ("x" * 200 + "needle!", True),
    ]


@pytest.fixture(scope="module")
def world(make_server, lab):
    return build_world(make_server(CLOSED), Git(lab.new_directory()))


def test_above_its_scopes_a_confined_caller_gets_only_what_lies_in_them(world):
    agent, own = world.agent, [(f"{SCOPE}/a.txt", 1, "a2"), (f"{SCOPE}/sub/b.txt", 1, "b")]
    for path in ("/", "/project/team", SCOPE):
        assert search(agent, path, ".", regex=True, limit=1) == own
    assert search(agent, "/third-party/lib", "i") == [("/third-party/lib/src/x.c", 1, "int x;")]
    assert search(agent, "/", WORD, glob=f"{OUTSIDE}/*") == []
    assert search(world.staff, "/", WORD, glob=f"{OUTSIDE}/*") != []

    def files(path):
        found = unpacked(agent.get("/archive", path=path).raise_for_status().content)
        assert not any(WORD in name for name in found)
        return {name for name, content in found.items() if content}

    assert files("/") == {path[1:] for path, *_ in own}
    assert files("/third-party/lib") == {"src/x.c"}


def test_a_confined_caller_gains_nothing_from_a_cursor_or_an_etag(world):
    for path, commit in (("/", world.ids["root"]), (SCOPE, world.ids["commit"])):
        forged = world.agent.get("/search/code", path=path, q=WORD, cursor=f"{commit}.0.")
        assert forged.status_code == 404 or forged.json()["items"] == []
    page = world.agent.get("/search/code", q=".", regex=True, limit=1).json()
    assert world.ids["root"] not in page["next_cursor"]
    query, held = {"path": f"{OUTSIDE}/{WORD}.txt"}, {"if-none-match": f'"{world.ids["blob"]}"'}
    for api, status in ((world.staff, 304), (world.agent, 404), (world.staff.using(None), 401)):
        assert api.http.get("/api/v1/raw", params=query, headers=held).status_code == status

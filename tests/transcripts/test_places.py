"""The mapping that travels with a session."""

import orjson
import pytest

from monotrunk.transcripts.places import MAX_PLACES_BYTES, Location, Place, Places

PLACES = Places(
    [
        Place("/w/pay", Location("/project/pay")),
        Place("/w/pay/vendor/other", None),
        Place("/w/pay/.claude/worktrees/feature/x", Location("/project/pay")),
        Place("/link", Location("/project/pay", "lib")),
        Place("/w/all", Location("/")),
        Place("d:/w", Location("/project/win")),
        Place("//host/share/w", Location("/project/unc")),
    ]
)


@pytest.mark.parametrize(
    ("directory", "path", "expected"),
    [
        ("/w/pay", ".claude/worktrees/topic/a.py", "/project/pay/a.py"),
        ("/w/pay", "lib/.gemini/worktrees/t/a.py", "/project/pay/a.py"),
        ("/w/pay", ".worktrees/a/.claude/worktrees/b", "/project/pay"),
        ("/w/pay", ".claude/worktrees/feature/x/a.py", "/project/pay/a.py"),
        ("/w/pay", ".claude/settings.json", "/project/pay/.claude/settings.json"),
        ("/w/pay", "docs/worktrees/a.md", "/project/pay/docs/worktrees/a.md"),
        ("/w/pay", "vendor/other/a.py", None),
        ("/w/pay", "/w/PAY/a.py", None),
        ("/w/pay", "../all/doc/a.md", "/doc/a.md"),
        ("/link", "tax.py", "/project/pay/lib/tax.py"),
        ("", "a.py", None),
        ("/w/pay", "a\0", None),
        ("d:\\w", "D:\\w\\src\\b.py", "/project/win/src/b.py"),
        ("D:/W", "src/B.py", "/project/win/src/B.py"),
        ("d:\\w", "\\\\?\\D:\\w\\b.py", "/project/win/b.py"),
        ("d:\\w", "/d/w/b.py", "/project/win/b.py"),
        ("d:\\w", ".claude\\worktrees\\t\\b.py", "/project/win/b.py"),
        ("d:\\w", "E:\\w\\b.py", None),
        ("d:\\w", "\\\\?\\UNC\\HOST\\share\\w\\b.py", "/project/unc/b.py"),
    ],
)
def test_a_path_maps_alike_before_and_after_being_sent(directory, path, expected):
    received = Places.from_metadata(orjson.loads(orjson.dumps(PLACES.as_metadata())))
    for places in (PLACES, received):
        location = places.locate(directory, path)
        assert (location and location.monorepo_path) == expected


@pytest.mark.parametrize(
    "places",
    [
        None,
        "text",
        [5, {"directory": 5}, {"directory": "w", "repo": "/r"}],
        [{"directory": "/w", "repo": "/r/../secret"}],
        [{"directory": "/w", "repo": "/r", "path": "../secret"}],
        [{"directory": "/w", "repo": "/r", "path": "/secret"}],
        [{"directory": "/w", "repo": "r"}],
    ],
)
def test_malformed_metadata_maps_nothing(places):
    assert Places.from_metadata({"places": places}).locate("/w", "a.py") is None


def test_too_many_places_are_cut_and_say_so():
    many = Places(Place(f"/w/{n}", Location(f"/project/{n}")) for n in range(1000))
    metadata = many.as_metadata()
    assert metadata["places_truncated"]
    assert MAX_PLACES_BYTES - 100 < len(orjson.dumps(metadata["places"])) <= MAX_PLACES_BYTES
    assert Places.from_metadata(metadata).locate("/w/0", "a") == Location("/project/0", "a")

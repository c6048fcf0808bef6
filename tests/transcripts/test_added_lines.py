import pytest

from monotrunk.transcripts.added_lines import added_between, added_by_hunks, added_by_patch


@pytest.mark.parametrize(
    ("old", "new", "added"),
    [
        ("", "a\n\nb\n", (("a", "", "b"),)),
        ("", "\ufeffa\r\nb\x0cc", (("a", "b\x0cc"),)),
        ("a\nb\nc", "a\nx\nb\ny\nz\nc", (("x",), ("y", "z"))),
        ("f {\n}\n", "g {\n}\nf {\n}\n", (("g {", "}"),)),
        ("a\n", "a\na\n", (("a",),)),
        ("a\nb\n", "b\na\n", ()),
        ("a\r\nb\r\n", "a\n", ()),
        # A common line is new where it was added, and not where it last occurs.
        ("1\nf\n}\ng\n}\nh\n2", "3\nf\n}\nn\n}\ng\n}\nh\n4", (("3",), ("n", "}"), ("4",))),
        # Nor does one that was deleted elsewhere break up a run.
        ("f\n}\n\ng\n}\nh", "h\nn\n}\n\nm", (("n", "}", "", "m"),)),
        ("a\n}\n}\nb", "c\n}\n}\nd", (("c",), ("d",))),
    ],
)
def test_new_less_old(old, new, added):
    assert added_between(old, new) == added


def test_a_patch_adds_neither_its_headers_nor_its_context():
    patch = "--- a/f\n+++ b/f\n@@ -1,2 +1,4 @@\n+++i;\n-old\n+b\r\n same\n+c\n@@ -9 +11 @@\n+d\n"
    assert added_by_patch(patch) == (("++i;", "b"), ("c",), ("d",))
    assert added_by_patch("--- a/f\n+++ b/f\n") == ()
    assert added_by_hunks(["-a", "\\ No newline at end of file", "+a", "+b"]) == (("a", "b"),)
